package desktop

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentdeck/app/client"
	"agentdeck/core/protocol"
	"agentdeck/core/wake"
)

// showWindowAt opens or raises the window, at a session's question or task, or at the mail. With no target, it stays where it is.
func (a *app) showWindowAt(target string) {
	a.deck.requests.add(target)
	a.showRequested.Notify()
}

func (a *app) showWindow() { a.showWindowAt("") }

// showRequests keeps the latest request to show the window until a window has acted on it. One that is closing never does.
type showRequests struct {
	added wake.Signal

	mu sync.Mutex // guards the rest
	// made counts the requests, and served is the number of the last that a window has acted on.
	made, served int
	// target is a session's id, [session.Human] or nothing.
	target string
}

func newShowRequests() *showRequests { return &showRequests{added: wake.NewSignal()} }

func (r *showRequests) add(target string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if target != "" || r.served == r.made {
		r.target = target
	}
	r.made++
	r.added.Notify()
}

func (r *showRequests) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.made
}

// unservedAfter reports whether a request that came after the first n still waits.
func (r *showRequests) unservedAfter(n int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.made > max(n, r.served)
}

// follower answers one window's [protocol.AwaitWindow]. By asking again, the window says that it has acted on the last answer.
func (r *showRequests) follower() func(context.Context, protocol.None) (string, error) {
	given := 0
	next := func() (target string, waits bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.served = max(r.served, given)
		given = r.made
		return r.target, r.made > r.served
	}
	return func(ctx context.Context, _ protocol.None) (string, error) {
		for {
			if target, waits := next(); waits {
				return target, nil
			}
			select {
			case <-r.added:
			case <-ctx.Done():
				return "", context.Cause(ctx)
			}
		}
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
