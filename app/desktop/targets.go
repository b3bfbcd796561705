package desktop

import (
	"context"
	"errors"
	"time"

	"agentdeck/app/client"
	"agentdeck/core/protocol"
	"agentdeck/core/wake"
)

// showWindowAt opens or raises the window, at a session's question or task, or at the mail. With no target, it stays where it is.
func (a *app) showWindowAt(target string) {
	if target != "" {
		select {
		case <-a.deck.targets: // the window has not asked for it, and the later one counts
		default:
		}
		select {
		case a.deck.targets <- target:
		default:
		}
	}
	a.showWindow()
}

// awaitTarget answers the window's own [protocol.AwaitWindow].
func (d appDeck) awaitTarget(ctx context.Context, _ protocol.None) (string, error) {
	select {
	case target := <-d.targets:
		return target, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// offerWindow has a Focus on a question or a task open the window, whichever coordinator runs, until ctx ends.
func (a *app) offerWindow(ctx context.Context) {
	waits := wake.NewBackoff(10*time.Millisecond, time.Second)
	for ctx.Err() == nil {
		id, err := protocol.AwaitWindow.Call(ctx, a.deck, protocol.None{})
		switch {
		case err == nil:
			waits.Reset()
			a.showWindowAt(id)
		case errors.Is(err, client.ErrNotRunning), errors.Is(err, client.ErrClosed), errors.Is(err, client.ErrFrozen):
			_ = waits.Wait(ctx) // the loop's condition tells of an end
		default: // this coordinator will refuse again, but another may take over
			_ = wake.Sleep(ctx, time.Minute)
		}
	}
}
