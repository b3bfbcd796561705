package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/doctor"
)

func doctorCommand() *cobra.Command {
	var out printer
	var configFile string
	var o doctor.Options
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long: `Check your settings, tools, agents, other machines, desktop and board, and say how to fix
each problem. The exit status is 1 only if a finding is marked "fault".`,
		Args: arguments(0, 0),
	}
	configFlag(cmd, &configFile)
	out.jsonFlag(cmd)
	cmd.Flags().BoolVar(&o.TestPush, "test-push", false, "send a test to each push target")
	o.Frozen = func() { cmd.PrintErrln("agentdeck:", client.ErrFrozen, "Checking the rest.") }
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, file, err := config.Locate(configFile)
		if err != nil {
			return err
		}
		findings, err := doctor.Run(cmd.Context(), p, file, o)
		if err != nil {
			return err
		}
		printErr := out.print(cmd, findings, func(w io.Writer) { printFindings(w, findings) })
		for _, f := range findings {
			if f.Level == doctor.Fault {
				return errors.New("found a fault: " + f.Detail)
			}
		}
		return printErr
	}
	return cmd
}

func printFindings(w io.Writer, findings []doctor.Finding) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, f := range doctor.Condense(findings) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.Level, strings.TrimSpace(f.Check+" "+f.Subject), f.Detail)
		if f.Fix != "" {
			fmt.Fprintf(table, "\t\tfix: %s\n", f.Fix)
		}
	}
}
