package coordinator

import (
	"context"
	"iter"
	"reflect"
	"time"

	"agentdeck/core/deck"
)

// revision is the state at one moment. Nothing in it changes.
type revision struct {
	status deck.Status
	model  deck.Model
	memory Memory
}

func (c *Coordinator) publish() {
	s := &c.state
	status := s.model.Status(&s.snapshot)
	c.latest.Store(&revision{
		status: status,
		model:  s.model,
		memory: Memory{Selected: status.Selected, Records: s.records()},
	})
}

func (c *Coordinator) newest() *revision {
	r, _ := c.latest.Load()
	return r
}

// follow yields what view makes of the newest revision, whenever that differs.
// It looks again at the time that view returns, unless that is zero.
func follow[T any](ctx context.Context, c *Coordinator, view func(*revision) (T, time.Time)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var last, zero T
		for first := true; ; first = false {
			latest, replaced := c.latest.Load()
			value, next := view(latest)
			changed := first || !reflect.DeepEqual(value, last)
			if changed && !yield(value, nil) {
				return
			}
			last = value
			var due <-chan time.Time
			if !next.IsZero() {
				due = time.After(time.Until(next))
			}
			select {
			case <-ctx.Done():
				return
			case <-c.stopped:
				yield(zero, errStopped)
				return
			case <-replaced:
			case <-due:
			}
		}
	}
}

// Status returns the newest status.
func (c *Coordinator) Status() deck.Status { return c.newest().status }

// Follow yields the status now and after each change. A slow reader skips to the newest.
func (c *Coordinator) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return follow(ctx, c, func(r *revision) (deck.Status, time.Time) { return r.status, time.Time{} })
}

// Frames is like Follow, but draws too. Each follower draws for itself, so with none, nothing is drawn.
func (c *Coordinator) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return follow(ctx, c, func(r *revision) (deck.View, time.Time) {
		v := deck.View{Status: r.status}
		next := r.model.Draw(&v.Frame, &r.status.Snapshot, time.Now())
		return v, next
	})
}

// Memory returns what is to be stored now. It still works after the coordinator has stopped.
func (c *Coordinator) Memory() Memory { return c.newest().memory }

// Memories yields what is to be stored, whenever that changes.
func (c *Coordinator) Memories(ctx context.Context) iter.Seq2[Memory, error] {
	return follow(ctx, c, func(r *revision) (Memory, time.Time) { return r.memory, time.Time{} })
}
