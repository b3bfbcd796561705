package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/app/shellinit"
	"agentdeck/providers/catalog"
)

func shellInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shell-init " + strings.Join(shellinit.Names(), "|"),
		Short: "Print shell functions that start each CLI under agentdeck run",
		Long: `Print a function for each known CLI, so that typing its name outside tmux starts it under
agentdeck run. Your own functions and aliases are left alone.

agentdeck setup adds the line below to your shell's start-up file for you.`,
		Example: `  eval "$(agentdeck shell-init bash)"     # in ~/.bashrc; likewise for zsh
  agentdeck shell-init fish | source      # in config.fish
  agentdeck shell-init powershell | Out-String | Invoke-Expression    # in $PROFILE`,
		Args:      arguments(1, 1),
		ValidArgs: shellinit.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			shell, err := shellinit.Named(args[0])
			if err != nil {
				return err
			}
			p, err := paths.Find()
			if err != nil {
				return err
			}
			runner, err := self.Hook()
			if err != nil {
				return err
			}
			clis, _ := catalog.Load(p.Rules()) // status and doctor tell of a broken rule file; each new terminal must not
			_, err = fmt.Fprint(cmd.OutOrStdout(), shell.Script(runner, shellinit.Commands(clis)))
			return err
		},
	}
}
