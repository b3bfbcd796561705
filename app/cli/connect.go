package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/remote"
	"agentdeck/app/server"
)

const tokenVariable = "AGENTDECK_TOKEN"

func connectCommand() *cobra.Command {
	h := host{unattended: true}
	cmd := &cobra.Command{
		Use:   "connect ADDRESS",
		Short: "Show and press another machine's deck, through a forwarded Bridge",
		Long: `Show and press another machine's deck in this one's window, tray and board.
ADDRESS is where ssh -L forwards its Bridge, on loopback. The token comes from
--token-file, or from the variable ` + tokenVariable + `.`,
		Example: `  ssh -L 8766:127.0.0.1:8765 build
  agentdeck connect 127.0.0.1:8766 --token-file bridge.json`,
		Args: arguments(1, 1),
	}
	h.flags(cmd)
	file := cmd.Flags().String("token-file", "", "read the token from `FILE`: that machine's bridge.json, or the token alone")
	hidden := cmd.Flags().Bool("hidden", false, "start in the tray, with the window closed")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		address, err := remote.ParseAddress(args[0])
		if err != nil {
			return err
		}
		token, err := bridgeToken(*file)
		if err != nil {
			return err
		}
		h.tunnel = address.Port()
		o, err := h.options()
		if err != nil {
			return err
		}
		c := &target{tunnel: h.tunnel}
		t, err := beginTakeover(cmd.Context(), c, o.Paths)
		if err != nil {
			return err
		}
		go t.finish(cmd, o)
		return desktop.Run(cmd.Context(), desktop.Options{
			Paths: o.Paths, Log: o.Log, Hidden: *hidden,
			Host: func(ctx context.Context) error { return daemon.Connect(ctx, o, remote.NewTunnel(address, token)) },
		})
	}
	return cmd
}

func bridgeToken(file string) (string, error) {
	if file == "" && os.Getenv(tokenVariable) == "" {
		return "", errors.New("give the Bridge's token with --token-file, or in the variable " + tokenVariable)
	}
	text, err := config.ReadToken(file, tokenVariable)
	if err != nil {
		return "", fmt.Errorf("cannot read the token: %w", err)
	}
	var bridge server.BridgeFile
	_ = json.Unmarshal([]byte(text), &bridge) // otherwise it is the token alone
	return cmp.Or(bridge.Token, text), nil
}
