package client

import (
	"context"
	"errors"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/wake"
)

// The waits between attempts to reach a coordinator.
const (
	firstWait   = 10 * time.Millisecond
	longestWait = 2 * time.Second
	// longestStartWait applies while a command is waiting for a start.
	longestStartWait = 50 * time.Millisecond
)

// retrying yields the responses of attempt. Where that fails and retry allows, it makes
// the attempt again, and otherwise yields the failure. It ends in silence when ctx does.
func (c *Client) retrying(ctx context.Context, retry protocol.Retry, attempt responses) responses {
	return func(yield func(protocol.Response, error) bool) {
		waits := wake.NewBackoff(firstWait, longestStartWait)
		if retry == protocol.RetryUntilQuit {
			waits = wake.NewBackoff(firstWait, longestWait)
		}
		var failingSince time.Time
		for {
			var failure error
			for r, err := range attempt {
				if err != nil {
					failure = err
					break
				}
				waits.Reset()
				failingSince = time.Time{}
				if !yield(r, nil) {
					return
				}
			}
			if failure == nil || ctx.Err() != nil {
				return
			}
			if failingSince.IsZero() {
				failingSince = time.Now()
			}
			if !c.mayRetry(ctx, retry, failure, failingSince) {
				yield(protocol.Response{}, failure)
				return
			}
			if err := waits.Wait(ctx); err != nil {
				return
			}
		}
	}
}

func (c *Client) mayRetry(ctx context.Context, retry protocol.Retry, failure error, failingSince time.Time) bool {
	switch retry {
	case protocol.RetryAfterUpgrade:
		return c.paths.Takeover().InUse() && c.AwaitStart(ctx) == nil
	case protocol.RetryAfterRestart:
		away := errors.Is(failure, ErrNotRunning) || errors.Is(failure, ErrClosed) || errors.Is(failure, protocol.ErrQuit)
		return away && time.Since(failingSince) < StartTimeout
	case protocol.RetryUntilQuit:
		return !errors.Is(failure, protocol.ErrQuit)
	}
	return false
}
