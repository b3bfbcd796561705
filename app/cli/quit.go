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
		Short: "Stop AgentDeck, and leave your agents running",
		Long: `Stop AgentDeck. Your agents keep running.
If agentdeck connect is all that is running, this stops it.`,
		Args: arguments(0, 0),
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
