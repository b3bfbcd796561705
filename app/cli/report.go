package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/reportcmd"
)

func reportCommand() *cobra.Command {
	var report reportcmd.Command
	cmd := &cobra.Command{
		Use:   reportcmd.Usage,
		Short: "Report the state of a script or an agent",
		Long:  reportcmd.Help,
		Example: `  agentdeck report running --tool make --provider build
  make; agentdeck report done`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return report.Run(args, cmd.InOrStdin())
		},
	}
	report.AddFlags(cmd.Flags())
	return cmd
}
