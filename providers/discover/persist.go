package discover

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentdeck/providers/provider"
)

// recoveredAfter is how long work that had panicked must run again before its problem is taken back.
const recoveredAfter = 10 * time.Second

// persist calls work until ctx ends, and waits longer after each failure, of which it tells failed.
// A panic is such a failure, and also shows as a problem.
func (d *Discovery) persist(ctx context.Context, what string, work func() error, failed func(error)) {
	clearProblem := func() {}
	defer func() { clearProblem() }()
	for wait := time.Second; ; wait = min(2*wait, 5*time.Minute) {
		recovered := time.AfterFunc(recoveredAfter, clearProblem)
		err := provider.Recover(work)
		recovered.Stop()
		if ctx.Err() != nil {
			return
		}
		failed(err)
		d.log.Warn(what+" stopped", "error", err, "retry", wait)
		if panicked, ok := errors.AsType[*provider.PanicError](err); ok {
			d.log.Error(what+" panicked", "stack", panicked.Stack)
			d.sink.SetProblem(what, fmt.Errorf("%s failed, so details are missing: %w", what, err))
			clearProblem = func() { d.sink.SetProblem(what, nil) }
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}
