package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"agentdeck/app/internal/api"
	"agentdeck/app/internal/workspace"
)

func quitCommand() *cobra.Command {
	var c client
	return c.flags(&cobra.Command{
		Use:   "quit",
		Short: "Stop AgentDeck; the agents carry on",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := c.paths()
			if err != nil {
				return err
			}
			_, err = api.Quit.Call(cmd.Context(), &c, api.None{})
			if _, denied := errors.AsType[api.DeniedError](err); denied || errors.Is(err, errFrozen) {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), patience)
			defer cancel()
			// A supervisor may be between two daemons.
			if dismissed := workspace.Dismiss(ctx, p.Supervisor()); err != nil && !dismissed {
				return err
			}
			p.Control().AwaitRelease(ctx) // so that the store is closed when we return
			return nil
		},
	})
}
