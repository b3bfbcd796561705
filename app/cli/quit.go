package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
)

func quitCommand() *cobra.Command {
	var c target
	return c.flags(&cobra.Command{
		Use:   "quit",
		Short: "Stop AgentDeck; the agents carry on",
		Long:  "Stop AgentDeck; the agents carry on. If only agentdeck connect runs, stop that.",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := c.paths()
			if err != nil {
				return err
			}
			connectsLeft, err := lifecycle.Quit(cmd.Context(), p)
			if connectsLeft {
				fmt.Fprintln(cmd.OutOrStdout(), "agentdeck connect is still running; quit again to stop that too.")
			}
			return err
		},
	})
}
