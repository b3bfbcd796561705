package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/doctor"
	"agentdeck/core/protocol"
)

func doctorCommand() *cobra.Command {
	var c target
	var h host
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long:  "Check the config, tmux, git, each CLI, the integrations, each session's sources, the\ntasks, grants, hosts and push targets, the desktop and the board. It fails on a fault alone.",
		Args:  arguments(0, 0),
	}
	h.flags(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	testPush := cmd.Flags().Bool("test-push", false, "send a test to each push target")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := takeSurvey(cmd.Context(), h.config)
		if err != nil {
			return err
		}
		if errors.Is(p.StatusErr, client.ErrFrozen) { // at once, since the other checks can take long
			cmd.PrintErrln("agentdeck:", client.ErrFrozen, "Checking the rest.")
		}
		if p.StatusErr == nil {
			p.OtherVersion = otherVersion(p.Status)
			p.Gaps, p.StatusErr = protocol.Gaps.Call(cmd.Context(), &c, protocol.None{})
		}
		if p.StatusErr == nil {
			p.Tasks, p.StatusErr = protocol.TaskList.Call(cmd.Context(), &c, protocol.None{})
		}
		if p.TestPush = *testPush; len(p.Grants)+len(p.Hosts)+len(p.Push) > 0 {
			p.Waiting, p.WaitingErr = waitingIn(cmd, p)
		}
		findings := doctor.Examine(cmd.Context(), &p)
		err = c.print(cmd, findings, func(w io.Writer) { printFindings(w, findings) })
		if i := slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.Fault }); i >= 0 {
			return errors.New("found a fault: " + findings[i].Detail)
		}
		return err
	}
	return cmd
}

// waitingIn returns the changes in the patient's config that are not approved.
func waitingIn(cmd *cobra.Command, p doctor.Patient) ([]protocol.ConfigChange, error) {
	if errors.Is(p.StatusErr, client.ErrFrozen) {
		return nil, client.ErrFrozen
	}
	c := configured{where: p.Paths, file: config.File{Path: p.ConfigFile}}
	return c.review(cmd, protocol.Approval{Strict: true})
}

func printFindings(w io.Writer, findings []doctor.Finding) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, f := range findings {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, strings.TrimSpace(f.Check+" "+f.Subject), f.Detail)
		if f.Fix != "" {
			fmt.Fprintf(table, "\t\tfix: %s\n", f.Fix)
		}
	}
}
