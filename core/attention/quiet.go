package attention

import (
	"time"

	"agentdeck/core/session"
)

// quietAfter is how long a running agent may write no record before it is suspected of hanging.
const quietAfter = 10 * time.Minute

// Quiet returns since when the agent has been quiet, or zero if it is not, and
// when the person is to be told.
func (t *Tracker) Quiet() (since, notifyAt time.Time) { return t.quietSince, t.quietNotifyAt }

// watchQuiet notices a running agent that has written no record for long, and returns when to check again.
// It makes no guess about a CLI that keeps no records.
func (t *Tracker) watchQuiet(recorded, now time.Time) (next time.Time) {
	if !recorded.Equal(t.record) {
		t.record = recorded
		t.recordedAt = session.Rewound(recorded, now)
	}
	if t.verdict.State != session.Running || recorded.IsZero() {
		t.clearQuiet()
		return time.Time{}
	}
	lastActive := latest(latest(t.recordedAt, t.Since), t.wokeAt)
	due := lastActive.Add(quietAfter)
	if now.Before(due) {
		t.clearQuiet()
		return due
	}
	toldBeforeClockChange := t.quietSince.IsZero() && session.Ahead(t.QuietTold, now)
	if t.QuietTold.Before(lastActive) || toldBeforeClockChange {
		t.QuietTold = now
		t.quietNotifyAt = now
	}
	t.quietSince = lastActive
	return time.Time{}
}

func (t *Tracker) clearQuiet() {
	t.quietSince = time.Time{}
	t.quietNotifyAt = time.Time{}
}
