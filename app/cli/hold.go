package cli

import (
	"os"

	"github.com/spf13/cobra"

	"agentdeck/app/holdcmd"
)

func holdCommand() *cobra.Command {
	return &cobra.Command{
		Use:                holdcmd.Usage,
		Hidden:             true,
		DisableFlagParsing: true,
		Run: func(cmd *cobra.Command, args []string) {
			holdcmd.Run(cmd.Context(), args, cmd.InOrStdin(), os.Stdout) // a CLI reads it, so it must not be made printable
		},
	}
}
