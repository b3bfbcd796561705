package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/fan"
	"agentdeck/app/fan/fanclient"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func fanListCommand() *cobra.Command {
	var c target
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List this repository's fans, or all fans if you are not in a repository",
		Example: "  agentdeck fan list\n  agentdeck fan list --json",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			fans, err := c.listFans(cmd)
			if err != nil {
				return err
			}
			return c.print(cmd, append([]protocol.Fan{}, fans...), func(w io.Writer) { printFans(w, fans) })
		},
	}
	c.jsonFlag(cmd)
	return cmd
}

func (c *target) listFans(cmd *cobra.Command) ([]protocol.Fan, error) {
	fans, err := c.openFans(cmd)
	if errors.Is(err, message.NotInRepository) {
		return fanclient.ListAll(cmd.Context(), c)
	}
	if err != nil {
		return nil, err
	}
	return fans.List(cmd.Context())
}

func printFans(w io.Writer, fans []protocol.Fan) {
	if len(fans) == 0 {
		fmt.Fprintln(w, "No fans. See agentdeck fan --help.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FAN\tPROJECT\tSTARTED\tFROM\tSTATE\tAGENTS")
	for _, f := range fans {
		var starters []string
		for _, a := range f.Attempts {
			starters = append(starters, a.Starter)
		}
		from := session.PrintablePath(cmp.Or(f.From, fmt.Sprintf("%.8s", f.Base)))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", f.Name, fan.Project(f.Repo), f.Made.Local().Format("2006-01-02 15:04"), from, fanState(f), strings.Join(starters, ","))
	}
	table.Flush()
}

// fanState is as in "2 of 3 finished", or "attempt 2 merged".
func fanState(f protocol.Fan) string {
	var chosen []string
	finished := 0
	for _, a := range f.Attempts {
		switch {
		case a.MergedInto != "":
			chosen = append(chosen, fmt.Sprintf("attempt %d merged", a.Number))
		case a.Kept && !a.Saved:
			chosen = append(chosen, fmt.Sprintf("attempt %d kept", a.Number))
		case a.Finished():
			finished++
		}
	}
	return cmp.Or(strings.Join(chosen, ", "), fmt.Sprintf("%d of %d finished", finished, len(f.Attempts)))
}
