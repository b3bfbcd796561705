package discover

import (
	"context"
	"errors"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/wake"
	"agentdeck/providers/provider"
)

const (
	firstRetry   = time.Second
	longestRetry = 5 * time.Minute
	// recoveredAfter is how long work that had failed must run again to count as sound.
	recoveredAfter = 10 * time.Second
)

// keepRunning calls work until ctx ends, and waits longer after each failure in a row, of which it tells failed.
// A panic is such a failure, and also shows as a problem.
func (d *Discovery) keepRunning(ctx context.Context, what string, work func() error, failed func(error)) {
	clearProblem := func() {}
	defer func() { clearProblem() }()
	waits := wake.NewBackoff(firstRetry, longestRetry)
	for {
		recovery := time.AfterFunc(recoveredAfter, clearProblem)
		err := provider.Recover(work)
		failedEarly := recovery.Stop()
		if ctx.Err() != nil {
			return
		}
		if !failedEarly {
			waits.Reset()
		}
		failed(err)
		wait := waits.Next()
		d.log.Warn(what+" stopped", "error", err, "retry", wait)
		if panicked, ok := errors.AsType[*provider.PanicError](err); ok {
			d.log.Error(what+" panicked", "stack", panicked.Stack)
			d.sink.SetProblem(what, message.New("details_missing", "{part} failed, so details are missing: {cause}", what, err))
			clearProblem = func() { d.sink.SetProblem(what, nil) }
		}
		if err := wake.Sleep(ctx, wait); err != nil {
			return
		}
	}
}
