package attention

import (
	"time"

	"agentdeck/core/session"
)

// Jumped takes a change of the clock, or a sleep, which looks like one. Neither
// brings a reminder nearer, and neither is silence of the agent's.
func (t *Tracker) Jumped(by time.Duration, now time.Time) {
	moved := []*time.Time{&t.Event.RemindAt}
	if by < 0 {
		moved = append(moved, &t.Since, &t.Event.Since, &t.Event.Snoozed, &t.left, &t.woke, &t.recordedAt)
	} else if t.quietSince.IsZero() {
		t.woke = now
	}
	for _, at := range moved {
		if !at.IsZero() {
			*at = at.Add(by)
		}
	}
}

// unheard reports whether evidence of the given time is newer than the remembered event's.
func (t *Tracker) unheard(at, now time.Time) bool {
	if session.Ahead(t.Event.At, now) && !session.Ahead(at, now) {
		return at.After(t.seen)
	}
	return at.After(t.Event.At)
}

// found reports whether the present state began before this run saw the session.
// Of one from before the clock was set back, only a turn that was seen under way is news.
func (t *Tracker) found(from session.State, now time.Time) bool {
	return !t.verdict.At.After(t.seen) || session.Ahead(t.verdict.At, now) && from != session.Running
}
