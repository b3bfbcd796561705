package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
	"agentdeck/app/remote"
)

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect ADDRESS",
		Short: "Use another machine's deck through an ssh tunnel",
		Long: `Show another machine's deck in this machine's window and tray, and on its board.

First forward the other machine's Bridge port with ssh -L. ADDRESS is the local end
of that tunnel. Give the Bridge's token with --token-file, or in AGENTDECK_TOKEN.` + remote.TokenVariable + `.`,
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
