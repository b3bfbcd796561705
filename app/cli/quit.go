package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/workspace"
	"agentdeck/core/protocol"
)

func quitCommand() *cobra.Command {
	var c target
	return c.flags(&cobra.Command{
		Use:   "quit",
		Short: "Stop AgentDeck; the agents carry on",
		Long:  "Stop AgentDeck; the agents carry on. If only agentdeck connect runs, stop that.",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := c.quit(cmd.Context())
			connects := c.connects()
			if len(connects) == 0 {
				return err
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), "agentdeck connect is still running; quit again to stop that too.")
			}
			if !errors.Is(err, client.ErrNotRunning) {
				return err
			}
			for _, connect := range connects {
				if err := connect.quit(cmd.Context()); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// quit stops the coordinator, and returns once it has closed its store and its app has let go of the desktop.
func (c *target) quit(ctx context.Context) error {
	p, err := c.paths()
	if err != nil {
		return err
	}
	_, err = protocol.Quit.Call(ctx, c, protocol.None{})
	if _, denied := errors.AsType[protocol.DeniedError](err); denied || errors.Is(err, client.ErrFrozen) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, client.StartTimeout)
	defer cancel()
	dismissed := workspace.StopSupervisor(ctx, p.Supervisor()) // it may be between two daemons
	if err != nil && !dismissed {
		return err
	}
	p.Control().AwaitRelease(ctx)
	ctx, cancel = context.WithTimeout(ctx, client.PingTimeout)
	defer cancel()
	p.Desktop().AwaitRelease(ctx)
	return nil
}
