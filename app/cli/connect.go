package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
	"agentdeck/app/remote"
)

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect ADDRESS",
		Short: "Show and press another machine's deck, through a forwarded Bridge",
		Long: `Show and press another machine's deck in this one's window, tray and board.
ADDRESS is where ssh -L forwards its Bridge, on loopback. The token comes from
--token-file, or from the variable ` + remote.TokenVariable + `.`,
		Example: `  ssh -L 8766:127.0.0.1:8765 build
  agentdeck connect 127.0.0.1:8766 --token-file bridge.json`,
		Args: arguments(1, 1),
	}
	o := appFlags(cmd)
	file := cmd.Flags().String("token-file", "", "read the token from `FILE`: that machine's bridge.json, or the token alone")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		address, err := remote.ParseAddress(args[0])
		if err != nil {
			return err
		}
		token, err := remote.ReadToken(*file)
		if err != nil {
			return err
		}
		return lifecycle.RunConnect(cmd.Context(), *o, address, token)
	}
	return cmd
}
