package ttywatch

import (
	"context"
	"time"

	"agentdeck/core/wake"
)

// Activity tells which of the user's terminals are new or have written, and no more than that.
// A terminal wakes it once between two calls of [Activity.Take], however much it writes.
type Activity struct {
	// Changed is notified when Take may have something to return.
	Changed wake.Signal

	events *activityEvents // nil where the system gives none
	poll   *time.Timer     // stands in for them
}

// NewActivity returns an activity that works until ctx ends.
func NewActivity(ctx context.Context) *Activity {
	a := &Activity{Changed: wake.NewSignal()}
	a.events = openActivityEvents(ctx, a.Changed.Notify)
	if a.events == nil {
		a.poll = time.AfterFunc(time.Second, a.Changed.Notify)
	}
	return a
}

// Take returns the terminals that are new or have written since the last call, but for those to skip.
// Where the system does not tell, known is false, and any may have. It is for one goroutine.
func (a *Activity) Take(skip map[string]bool) (ttys []string, known bool) {
	if a.events == nil {
		a.poll.Reset(time.Second)
		return nil, false
	}
	return a.events.take(skip), true
}
