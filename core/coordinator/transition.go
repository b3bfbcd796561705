package coordinator

import (
	"cmp"
	"fmt"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// historyKey names the session for good: an id is given out again, but never at the same moment.
// It is stored with the record, so it holds across a restart.
func (r Record) historyKey() string { return fmt.Sprintf("%s-%x", r.ID(), r.Arrived.UnixNano()) }

// publishTransition tells the timeline how the session stands. That publishes it only if it has changed.
func (r *row) publishTransition(now time.Time) {
	key := r.record.historyKey()
	if r.ended() {
		r.timeline.End(key, r.verdict.State, now)
		return
	}
	dir, branch := r.workingDir()
	r.timeline.Observe(history.Observation{
		Session: history.Session{
			Key:      key,
			ID:       r.id,
			Provider: r.record.Provider,
			Title:    cmp.Or(r.record.Name, session.Printable(r.facts.Title, maxTitle)),
			Task:     r.place.Task,
			Script:   r.place.Script || r.questionOnly,
			Place: history.Place{
				Dir:          dir,
				Branch:       session.Printable(branch, maxTitle),
				Model:        session.Printable(r.facts.Model, maxName),
				Conversation: cmp.Or(r.facts.Conversation, r.facts.Basis.Conversation),
			},
		},
		State:   r.verdict.State,
		Since:   r.verdict.At,
		Reading: history.Read(r.record.Key, r.record.Provider, &r.facts),
	}, now)
}
