// Package attention decides when a session's state is news to the person. One
// event gives one alert, across restarts too, and the alert ends with its cause.
package attention

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/session"
)

const (
	// remindAfter is how long a blocked alert stays hushed after Focus.
	remindAfter = 2 * time.Minute
	// refineWithin is how long a dialog's kind may change, as its evidence
	// arrives, and still be one event.
	refineWithin = 2 * time.Second
	// flickerWithin is how long a dialog may be missing from the screen and still be one event.
	flickerWithin = 500 * time.Millisecond
)

// Event is a session's latest entry into a state that alerts. It outlives restarts.
type Event struct {
	Kind session.State
	// At is the time of the newest evidence for it, and Since is when it began.
	At, Since time.Time
	// Over is set once the session was seen to move on.
	Over bool
	// Dismissed is set once the person has ignored or seen it.
	Dismissed bool
	// Hushed is set by Focus. It lasts until RemindAt, or for good if that is zero.
	Hushed   bool
	RemindAt time.Time
	Reminded bool
	// Snoozed is when it comes back, if it is hidden until then.
	Snoozed time.Time
}

// Memory is what a tracker needs to repeat nothing after a restart.
type Memory struct {
	Event Event
	// QuietTold is when the person was last told that the agent had gone quiet.
	QuietTold time.Time
}

// Tracker follows one session's verdicts.
type Tracker struct {
	Memory
	// Since is when the present state began.
	Since time.Time

	seen     time.Time // when this run first saw the session
	restored bool      // an earlier run knew it too
	verdict  session.Verdict
	left     time.Time // when the event's state was last left
	ring     time.Time

	quietSince, quietRing time.Time
	woke                  time.Time // when the machine last did
	// record is the time on the newest record, and recordedAt the same moment by the clock as it is set now.
	record, recordedAt time.Time
}

// New returns a tracker for a session first seen at the given time.
func New(seen time.Time) Tracker { return Tracker{Since: seen, seen: seen} }

// Restore returns a tracker for a session that an earlier run left with memory m.
func Restore(m Memory, seen time.Time) Tracker {
	// It may be another dialog by now, so an ignored one is listed again, in silence.
	if e := &m.Event; e.Kind.Blocked() && e.Dismissed {
		e.Dismissed, e.Hushed, e.RemindAt = false, true, time.Time{}
	}
	return Tracker{Memory: m, Since: seen, seen: seen, restored: true}
}

// Observe takes the present verdict and the time of the session's newest record.
// It returns when to call it again if nothing changes, or zero.
func (t *Tracker) Observe(v session.Verdict, recorded, now time.Time) (next time.Time) {
	last := t.verdict
	t.verdict, t.seen = v, session.Rewound(t.seen, now)
	switch renewed := t.renews(last, now); {
	case renewed && v.State == last.State && t.reworded():
		if e := &t.Event; e.Hushed { // the person was at the pane, and may leave this one too
			e.RemindAt, e.Reminded = now.Add(remindAfter), false
		}
	case renewed, v.State != last.State:
		t.change(last.State, now)
	case !v.At.IsZero() && v.At.Before(t.Since) && !t.Since.After(t.seen):
		t.Since = v.At // better evidence dates a state that was found
	}
	if t.holds() {
		if t.Event.Since = t.Since; t.unheard(v.At, now) {
			t.Event.At = v.At
		}
	}
	return Earliest(Earliest(t.wake(now), t.remind(now)), t.watchQuiet(recorded, now))
}

// renews reports whether the source that decided last has a new event.
func (t *Tracker) renews(last session.Verdict, now time.Time) bool {
	v := t.verdict
	return v.State.Alerts() && v.Decider == last.Decider && !v.At.Equal(last.At) && t.unheard(v.At, now)
}

// reworded reports whether the news is only that the words of a listed dialog have changed.
// It may be another dialog, or the same one typed into: enough to undo an Ignore or a snooze, but not to ring twice.
func (t *Tracker) reworded() bool {
	return t.verdict.Decider == session.Screen && t.verdict.State.Blocked() && t.holds() && !t.Event.Dismissed && t.Event.Snoozed.IsZero()
}

// change handles a new state, or a new event of the same kind.
func (t *Tracker) change(from session.State, now time.Time) {
	v, e := t.verdict, &t.Event
	found := t.found(from, now)
	t.Since = Earliest(v.At, now)
	if v.At.IsZero() && from == session.Unknown {
		t.Since = t.seen
	}
	if from == e.Kind && from != v.State {
		t.left = now
	}
	switch {
	case !v.State.Alerts():
		e.Over = e.Over || !found && v.State != session.Unknown
	case t.continues(from, now):
		// The very same ending stands again after a shell command or a compaction, and is still unread if it was.
		e.Over = e.Over && !v.State.Blocked() && !v.At.Equal(e.At)
		e.Kind, t.Since = v.State, Earliest(e.Since, now)
	case v.State.Blocked(), !found && t.unheard(v.At, now):
		*e, t.ring = Event{Kind: v.State}, now
	default:
		// An old turn. It is unread only if it ended while AgentDeck was away.
		missed := t.restored && v.At.After(e.At)
		*e, t.ring = Event{Kind: v.State, At: e.At, Dismissed: !missed}, time.Time{}
	}
}

// continues reports whether the present verdict is the remembered event again.
func (t *Tracker) continues(from session.State, now time.Time) bool {
	v, e := t.verdict, t.Event
	if v.State != e.Kind {
		return v.State.Blocked() && from.Blocked() && (!v.At.After(t.seen) || now.Sub(t.ring) < refineWithin)
	}
	if v.State.Blocked() && e.Over {
		return v.Decider >= session.OSC && now.Sub(t.left) < flickerWithin
	}
	// An earlier run may have ended between a dialog's first evidence and its best.
	return !t.unheard(v.At, now) || v.State.Blocked() && t.restored && !v.At.After(t.seen) && v.At.Sub(e.Since).Abs() < refineWithin
}

// holds reports whether the remembered event is the present state.
func (t *Tracker) holds() bool {
	return t.Event.Kind.Alerts() && t.Event.Kind == t.verdict.State && !t.Event.Over
}

func (t *Tracker) remind(now time.Time) (next time.Time) {
	e := &t.Event
	if !t.holds() || e.Dismissed || e.RemindAt.IsZero() {
		return next
	}
	if now.Before(e.RemindAt) {
		return e.RemindAt
	}
	e.Hushed, e.RemindAt, e.Reminded, t.ring = false, time.Time{}, true, now
	return next
}

// Alert returns the session's alert, if it has one.
func (t *Tracker) Alert(id string) (session.Alert, bool) {
	e := t.Event
	return session.Alert{Session: id, Kind: e.Kind, Since: e.Since, Ring: t.ring, Hushed: e.Hushed}, t.holds() && !e.Dismissed && e.Snoozed.IsZero()
}

// Ignore hides the present event only.
func (t *Tracker) Ignore() {
	if t.holds() {
		t.Event.Dismissed, t.Event.Snoozed = true, time.Time{}
	}
}

// Silence takes back any call for a notification, so that none comes late.
func (t *Tracker) Silence() { t.ring, t.quietRing = time.Time{}, time.Time{} }

// Viewed ends an error or done alert, because the person has seen the session.
func (t *Tracker) Viewed() {
	if !t.Event.Kind.Blocked() {
		t.Ignore()
	}
}

// Focus is [Tracker.Viewed], and also hushes a blocked alert, which returns once.
func (t *Tracker) Focus(now time.Time) {
	t.Viewed()
	if e := &t.Event; t.holds() && e.Kind.Blocked() {
		e.Hushed = true
		if !e.Reminded {
			e.RemindAt = now.Add(remindAfter)
		}
	}
}

// Sort puts the most urgent kind first, and the oldest first within a kind.
func Sort(alerts []session.Alert) {
	slices.SortStableFunc(alerts, func(a, b session.Alert) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), a.Since.Compare(b.Since))
	})
}

// Earliest returns the earlier of two times, where zero means never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
