package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
)

func daemonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "daemon",
		Short: "Watch agents with no tray, window or notifications",
		Long: `Watch agents in the foreground, with no tray, window or notifications.

If AgentDeck is already running, this waits, and takes over when the other one ends.
If the running one is a different version, this takes over at once.`,
		Args: arguments(0, 0),
	}
	o := startFlags(cmd)
	supervised := cmd.Flags().Bool("supervised", false, "fail if ended by a signal")
	cmd.Flags().Lookup("supervised").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *supervised {
			return lifecycle.RunSupervised(cmd.Context(), *o)
		}
		return lifecycle.RunDaemon(cmd.Context(), *o)
	}
	return cmd
}
