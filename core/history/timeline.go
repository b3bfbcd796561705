package history

import (
	"time"

	"agentdeck/core/session"
)

// Timeline is told how each session stands, and puts what has changed on a [Feed].
// It belongs to one goroutine. A nil timeline ignores all that it is told.
type Timeline struct {
	feed *Feed
	// latest has the last transition of each session that has started and not ended, by its key.
	latest map[string]Transition
	// resumed is when the last gap ended, and published is when the reader of the feed was last woken.
	resumed, published time.Time
}

// NewTimeline returns a timeline that writes to feed, or nil if feed is.
func NewTimeline(feed *Feed) *Timeline {
	if feed == nil {
		return nil
	}
	return &Timeline{feed: feed, latest: map[string]Transition{}}
}

// Observation is how a session stands.
type Observation struct {
	Session Session
	State   session.State
	// Since is when the evidence says that the state began.
	Since   time.Time
	Reading Reading
}

// Observe publishes the session if it is new or has changed.
func (t *Timeline) Observe(o Observation, now time.Time) {
	if t == nil {
		return
	}
	next := Transition{Kind: Changed, At: now, Session: o.Session, State: o.State, Reading: o.Reading}
	last, started := t.latest[o.Session.Key]
	switch {
	case !started && o.State == session.Unknown && o.Reading.Known == 0:
		return // it may only be the launcher of an agent
	case !started:
		next.Kind = Started
	case last.Session == o.Session && last.State == o.State && last.Reading.Same(o.Reading):
		return
	case isProgress(&last, &next):
		t.latest[o.Session.Key] = next
		t.feed.putProgress(next) // the next checkpoint brings it to the reader, at the latest
		return
	case last.State == session.Running && session.AtRest.Has(o.State) && !o.Since.IsZero():
		// A turn's end is believed only once it has lasted, and that time was no work. Other states are
		// dated as they are seen: the evidence for running after a dialog is as old as the turn.
		earliest := notBefore(last.At, t.resumed)
		next.At = notAfter(notBefore(o.Since, earliest), now)
	}
	t.latest[o.Session.Key] = next
	t.put(next, now)
}

// isProgress reports whether a working session has only spent more. Each minute
// starts with a transition of its own, so that nothing is counted on the wrong day.
func isProgress(last, next *Transition) bool {
	stillRunning := last.State == session.Running && next.State == session.Running
	sameMinute := inOneMinute(last.At, next.At) && inOneMinute(last.Reading.Recorded, next.Reading.Recorded)
	return stillRunning && sameMinute && last.Session == next.Session && last.Reading.grewInto(next.Reading)
}

func inOneMinute(a, b time.Time) bool { return a.Truncate(time.Minute).Equal(b.Truncate(time.Minute)) }

// End publishes the end of a session in its last state, unless it has not started or has ended.
func (t *Timeline) End(key string, state session.State, now time.Time) {
	if t == nil {
		return
	}
	last, started := t.latest[key]
	if !started {
		return
	}
	delete(t.latest, key)
	last.Kind = Ended
	last.State = state
	last.At = now
	t.put(last, now)
}

// Pause begins a gap.
func (t *Timeline) Pause(cause Cause, at time.Time) {
	if t != nil {
		t.put(Transition{Kind: GapBegan, At: at, Cause: cause}, at)
	}
}

// Resume ends the gap. The sessions are then as they were before it.
func (t *Timeline) Resume(now time.Time) {
	if t != nil {
		t.resumed = now
		t.put(Transition{Kind: GapEnded, At: now}, now)
	}
}

// Advance publishes a checkpoint if one is due, and returns when the next is. While every session is at rest, none is.
func (t *Timeline) Advance(now time.Time) (next time.Time) {
	if t == nil || !t.underWay() {
		return time.Time{}
	}
	if now.Sub(t.published) >= CheckpointEvery {
		t.put(Transition{Kind: Checkpoint, At: now}, now)
	}
	return t.published.Add(CheckpointEvery)
}

func (t *Timeline) underWay() bool {
	for key := range t.latest {
		if state := t.latest[key].State; state == session.Running || state.Blocked() {
			return true
		}
	}
	return false
}

func (t *Timeline) put(next Transition, now time.Time) {
	t.published = now
	t.feed.Put(next)
}
