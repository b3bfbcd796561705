package wake

import (
	"context"
	"time"
)

// The waits between tries of a save. They stay short, so that little is lost if the process ends soon after the disk has room again.
const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 2 * time.Second
)

// Retry calls save until it succeeds or ctx ends. It calls it at least once.
func Retry(ctx context.Context, save func() error) {
	waits := NewBackoff(firstRetry, longestRetry)
	for {
		if err := save(); err == nil {
			return
		}
		if err := waits.Wait(ctx); err != nil {
			return
		}
	}
}

// RetryOnSignal does [Retry] after each notification, until ctx ends. It is for
// code that saves at once, cannot wait after a failure, and notifies failed instead.
func RetryOnSignal(ctx context.Context, failed Signal, save func() error) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-failed:
			Retry(ctx, save)
		}
	}
}
