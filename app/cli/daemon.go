package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
)

func daemonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "daemon",
		Short: "Run the coordinator alone, in the foreground",
		Long:  "Run the coordinator alone, in the foreground, with no tray, window or\nnotifications. Beside another coordinator it waits, and takes over when that ends.\nFrom one of another version it takes over at once.",
		Args:  arguments(0, 0),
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
