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
	// remindAfter is how long a blocked alert stays silent after Focus.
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
	// Reminded is set once the one reminder has been given.
	Reminded bool
	// Snoozed is when it comes back, if it is hidden until then.
	Snoozed time.Time
	// FinishedFan names the fan whose end its alert tells of, if any.
	FinishedFan string
}

// Memory is what a tracker needs to repeat nothing after a restart.
type Memory struct {
	Event Event
	// QuietTold is when the person was last told that the agent had gone quiet.
	QuietTold time.Time
}

// Tracker follows one session's verdicts, and decides when they make an alert.
type Tracker struct {
	Memory
	// Since is when the present state began.
	Since time.Time

	firstSeen time.Time // when this run of AgentDeck first saw the session
	restored  bool      // an earlier run knew it too
	verdict   session.Verdict
	foundIdle bool      // it is idle, and its state before that was unknown
	leftAt    time.Time // when the session last left the event's state
	notifyAt  time.Time // when the event last called for a notification, or zero

	quietSince, quietNotifyAt time.Time
	wokeAt                    time.Time // when the machine last woke from sleep
	// record is the time on the newest record, and recordedAt the same moment by the clock as it is set now.
	record, recordedAt time.Time
}

// New returns a tracker for a session first seen at the given time.
func New(seen time.Time) Tracker { return Tracker{Since: seen, firstSeen: seen} }

// Restore returns a tracker for a session that an earlier run left with memory m.
func Restore(m Memory, seen time.Time) Tracker {
	// It may be another dialog by now, so an ignored one is listed again, in silence.
	if m.Event.Kind.Blocked() && m.Event.Dismissed {
		m.Event.Dismissed = false
		m.Event.Hushed = true
		m.Event.RemindAt = time.Time{}
	}
	return Tracker{Memory: m, Since: seen, firstSeen: seen, restored: true}
}

// Observe takes the present verdict and the time of the session's newest record.
// It returns when to call it again if nothing changes, or zero.
func (t *Tracker) Observe(v session.Verdict, recorded, now time.Time) (next time.Time) {
	last := t.verdict
	t.verdict = v
	t.firstSeen = session.Rewound(t.firstSeen, now)
	t.applyVerdict(last, now)
	if t.eventIsCurrent() {
		t.Event.Since = t.Since
		if t.isNewEvidence(v.At, now) {
			t.Event.At = v.At
		}
	}
	snoozeEnds := t.endSnooze(now)
	reminder := t.remind(now)
	quietCheck := t.watchQuiet(recorded, now)
	return Earliest(snoozeEnds, Earliest(reminder, quietCheck))
}

// applyVerdict acts on how the present verdict differs from the last.
func (t *Tracker) applyVerdict(last session.Verdict, now time.Time) {
	v := t.verdict
	sameState := v.State == last.State
	newEvent := t.isNewEvent(last, now)
	switch {
	case newEvent && sameState && t.onlyReworded():
		if t.Event.Hushed { // the person was at the pane, and may leave this dialog waiting too
			t.Event.RemindAt = now.Add(remindAfter)
			t.Event.Reminded = false
		}
	case newEvent, !sameState:
		t.change(last.State, now)
	case !v.At.IsZero() && v.At.Before(t.Since) && (t.foundIdle || !t.Since.After(t.firstSeen)):
		t.Since = v.At // the state was there at the start, and better evidence now says since when
	}
}

// isNewEvent reports whether the source that decided the last verdict now tells of a later event that alerts.
func (t *Tracker) isNewEvent(last session.Verdict, now time.Time) bool {
	v := t.verdict
	return v.State.Alerts() && v.Decider == last.Decider && !v.At.Equal(last.At) && t.isNewEvidence(v.At, now)
}

// onlyReworded reports whether all that is new is the text of a dialog that already has an alert.
// That may be another dialog, or the same one with something typed into it. It is enough to undo
// an Ignore or a snooze, but not to notify again.
func (t *Tracker) onlyReworded() bool {
	dialogOnScreen := t.verdict.Decider == session.Screen && t.verdict.State.Blocked()
	return dialogOnScreen && t.hasAlert()
}

// change handles a new state, or a new event of the same kind.
func (t *Tracker) change(from session.State, now time.Time) {
	v := t.verdict
	e := &t.Event
	found := t.foundAtStart(from, now)
	t.foundIdle = from == session.Unknown && v.State == session.Idle
	t.Since = Earliest(v.At, now)
	if v.At.IsZero() && from == session.Unknown {
		t.Since = t.firstSeen
	}
	if from == e.Kind && from != v.State {
		t.leftAt = now
	}
	switch {
	case !v.State.Alerts():
		if !found && v.State != session.Unknown {
			e.Over = true
		}
	case t.isSameEvent(from, now):
		t.resumeEvent(now)
	case v.State.Blocked(), !found && t.isNewEvidence(v.At, now):
		*e = Event{Kind: v.State}
		t.notifyAt = now
	default:
		// An old turn. It is unread only if it ended while AgentDeck was not running.
		missed := t.restored && v.At.After(e.At)
		*e = Event{Kind: v.State, At: e.At, Dismissed: !missed}
		t.notifyAt = time.Time{}
	}
}

// resumeEvent carries the remembered event on under the present verdict, with no new notification.
func (t *Tracker) resumeEvent(now time.Time) {
	v := t.verdict
	// After a shell command or a compaction, the same ending of a turn is current again, and still unread if it was.
	if v.State.Blocked() || v.At.Equal(t.Event.At) {
		t.Event.Over = false
	}
	t.Event.Kind = v.State
	t.Since = Earliest(t.Event.Since, now)
}

// isSameEvent reports whether the present verdict is the remembered event again.
func (t *Tracker) isSameEvent(from session.State, now time.Time) bool {
	v := t.verdict
	e := t.Event
	beganBeforeStart := !v.At.After(t.firstSeen)
	if v.State != e.Kind { // only a dialog can change its kind, as better evidence arrives
		justNotified := now.Sub(t.notifyAt) < refineWithin
		return v.State.Blocked() && from.Blocked() && (beganBeforeStart || justNotified)
	}
	if v.State.Blocked() && e.Over { // a dialog that was read from the terminal may only have flickered
		return v.Decider >= session.OSC && now.Sub(t.leftAt) < flickerWithin
	}
	if !t.isNewEvidence(v.At, now) {
		return true
	}
	// An earlier run may have ended between a dialog's first evidence and its best.
	return v.State.Blocked() && t.restored && beganBeforeStart && v.At.Sub(e.Since).Abs() < refineWithin
}

// eventIsCurrent reports whether the remembered event is the present state.
func (t *Tracker) eventIsCurrent() bool {
	return t.Event.Kind.Alerts() && t.Event.Kind == t.verdict.State && !t.Event.Over
}

// remind ends the silence of a focused alert when its time has come. Until then it returns that time.
func (t *Tracker) remind(now time.Time) (next time.Time) {
	e := &t.Event
	if !t.eventIsCurrent() || e.Dismissed || e.RemindAt.IsZero() {
		return time.Time{}
	}
	if now.Before(e.RemindAt) {
		return e.RemindAt
	}
	e.Reminded = true
	t.notifyAgain(now)
	return time.Time{}
}

// notifyAgain makes the event call for another notification.
func (t *Tracker) notifyAgain(now time.Time) {
	t.Event.Hushed = false
	t.Event.RemindAt = time.Time{}
	t.notifyAt = now
}

// hasAlert reports whether the event is current, and neither dismissed nor snoozed.
func (t *Tracker) hasAlert() bool {
	return t.eventIsCurrent() && !t.Event.Dismissed && t.Event.Snoozed.IsZero()
}

// Alert returns the session's alert, if it has one.
func (t *Tracker) Alert(id string) (session.Alert, bool) {
	e := t.Event
	alert := session.Alert{Session: id, Kind: e.Kind, Since: e.Since, Ring: t.notifyAt, Hushed: e.Hushed}
	return alert, t.hasAlert()
}

// Ignore hides the present event only.
func (t *Tracker) Ignore() {
	if t.eventIsCurrent() {
		t.Event.Dismissed = true
		t.Event.Snoozed = time.Time{}
	}
}

// Ring has the present alert, if there is one, call for a notification now.
func (t *Tracker) Ring(now time.Time) {
	if t.hasAlert() {
		t.notifyAgain(now)
	}
}

// Revive is [Tracker.Ring], even if the person has seen or ignored the event.
func (t *Tracker) Revive(now time.Time) {
	if t.eventIsCurrent() {
		t.Event.Dismissed = false
	}
	t.Ring(now)
}

// Silence cancels any notification that is due, so that none comes late.
func (t *Tracker) Silence() {
	t.notifyAt = time.Time{}
	t.quietNotifyAt = time.Time{}
}

// Viewed ends an error or done alert, because the person has seen the session.
func (t *Tracker) Viewed() {
	if !t.Event.Kind.Blocked() {
		t.Ignore()
	}
}

// Focus is [Tracker.Viewed], and also silences a blocked alert. If the session stays blocked, it notifies once more.
func (t *Tracker) Focus(now time.Time) {
	t.Viewed()
	e := &t.Event
	if !t.eventIsCurrent() || !e.Kind.Blocked() {
		return
	}
	e.Hushed = true
	if !e.Reminded {
		e.RemindAt = now.Add(remindAfter)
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
