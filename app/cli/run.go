package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"agentdeck/app/run"
)

// runCommand is here for the help alone. The program hands run to the relay before any flag is parsed.
func runCommand() *cobra.Command {
	return &cobra.Command{
		Use:                run.Usage,
		Short:              "Run an agent so that AgentDeck can read and control it without tmux",
		Long:               run.Help,
		DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("run takes no flags before it; start with: agentdeck run")
		},
	}
}
