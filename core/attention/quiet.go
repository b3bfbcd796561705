package attention

import (
	"time"

	"agentdeck/core/session"
)

// quietAfter is how long a running agent may write no record before it is suspected of hanging.
const quietAfter = 10 * time.Minute

// Quiet returns since when the agent has been quiet, or zero if it is not, and
// when the person is to be told.
func (t *Tracker) Quiet() (since, ring time.Time) { return t.quietSince, t.quietRing }

// watchQuiet makes no guess about a CLI that keeps no records.
func (t *Tracker) watchQuiet(recorded, now time.Time) (next time.Time) {
	if !recorded.Equal(t.record) {
		t.record, t.recordedAt = recorded, session.Rewound(recorded, now)
	}
	last := latest(latest(t.recordedAt, t.Since), t.woke)
	due := last.Add(quietAfter)
	switch {
	case t.verdict.State != session.Running || recorded.IsZero():
	case now.Before(due):
		next = due
	default:
		if t.QuietTold.Before(last) || t.quietSince.IsZero() && session.Ahead(t.QuietTold, now) {
			t.QuietTold, t.quietRing = now, now
		}
		t.quietSince = last
		return next
	}
	t.quietSince, t.quietRing = time.Time{}, time.Time{}
	return next
}
