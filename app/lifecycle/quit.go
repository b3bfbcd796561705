package lifecycle

import (
	"context"
	"errors"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/app/workspace"
	"agentdeck/core/protocol"
)

// Quit stops AgentDeck, or if that is not running, each agentdeck connect. It reports whether any of those is left.
func Quit(ctx context.Context, p paths.Paths) (connectsLeft bool, err error) {
	err = stop(ctx, p)
	ports := p.Tunnels()
	if err == nil {
		return len(ports) > 0, nil
	}
	if len(ports) == 0 || !errors.Is(err, client.ErrNotRunning) {
		return false, err
	}
	for _, port := range ports {
		if err := stop(ctx, p.Tunnel(port)); err != nil {
			return false, err
		}
	}
	return false, nil
}

// stop ends one coordinator, and returns once it has closed its store and its app has let go of the desktop.
func stop(ctx context.Context, p paths.Paths) error {
	_, err := protocol.Quit.Call(ctx, client.New(p), protocol.None{})
	if protocol.IsDenied(err) || errors.Is(err, client.ErrFrozen) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, client.StartTimeout)
	defer cancel()
	stoppedSupervisor := workspace.StopSupervisor(ctx, p.Supervisor()) // it may be between two daemons
	if err != nil && !stoppedSupervisor {
		return err
	}
	p.Control().AwaitRelease(ctx)
	ctx, cancel = context.WithTimeout(ctx, client.PingTimeout)
	defer cancel()
	p.Desktop().AwaitRelease(ctx)
	return nil
}
