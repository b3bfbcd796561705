package attention

import (
	"time"

	"agentdeck/core/session"
)

// Jumped takes a change of the clock, or a sleep of the machine, which looks like one.
// Neither brings a reminder nearer, and neither counts as time in which the agent was quiet.
func (t *Tracker) Jumped(by time.Duration, now time.Time) {
	moved := []*time.Time{&t.Event.RemindAt}
	if by < 0 {
		moved = append(moved, &t.Since, &t.Event.Since, &t.Event.Snoozed, &t.leftAt, &t.wokeAt, &t.recordedAt)
	} else if t.quietSince.IsZero() {
		t.wokeAt = now
	}
	for _, at := range moved {
		if !at.IsZero() {
			*at = at.Add(by)
		}
	}
}

// isNewEvidence reports whether evidence of the given time is newer than the remembered event's.
func (t *Tracker) isNewEvidence(at, now time.Time) bool {
	clockSetBackSinceEvent := session.Ahead(t.Event.At, now) && !session.Ahead(at, now)
	if clockSetBackSinceEvent {
		return at.After(t.firstSeen)
	}
	return at.After(t.Event.At)
}

// foundAtStart reports whether the present state began before this run saw the session. A state
// from before the clock was set back counts as that too, unless it ends a turn that was seen running.
func (t *Tracker) foundAtStart(from session.State, now time.Time) bool {
	if !t.verdict.At.After(t.firstSeen) {
		return true
	}
	return session.Ahead(t.verdict.At, now) && from != session.Running
}
