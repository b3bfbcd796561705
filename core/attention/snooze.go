package attention

import "time"

// LongestSnooze bounds how long an alert can be put off.
const LongestSnooze = 24 * time.Hour

// Snooze hides the present event until the given time, when it notifies again. It reports whether there is an event to hide.
func (t *Tracker) Snooze(until time.Time) bool {
	e := &t.Event
	alreadyRead := e.Dismissed && !e.Kind.Blocked()
	if !t.eventIsCurrent() || alreadyRead {
		return false
	}
	e.Snoozed = until
	e.Dismissed = false
	e.RemindAt = time.Time{}
	return true
}

// Snoozed returns when the present event comes back, or zero.
func (t *Tracker) Snoozed() time.Time {
	if !t.eventIsCurrent() {
		return time.Time{}
	}
	return t.Event.Snoozed
}

// endSnooze brings a snoozed event back when its time has come. Until then it returns that time.
func (t *Tracker) endSnooze(now time.Time) (next time.Time) {
	until := t.Snoozed()
	if until.IsZero() || now.Before(until) {
		return until
	}
	t.Event.Snoozed = time.Time{}
	t.notifyAgain(now)
	return time.Time{}
}
