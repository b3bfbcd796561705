package coordinator

import (
	"time"

	"agentdeck/core/session"
)

// team is how a session's work is tied to that of others. While those are
// unfinished its done alert is delayed, so that the person hears once, when all have finished.
type team struct {
	// tasks counts the running tasks that it has started.
	tasks int
	// inFan is set while it is an attempt of a fan that has not finished.
	inFan bool
	// alertDelayed is set while its done alert waits for the others.
	alertDelayed bool
}

// taskSummary is how the tasks of one starter stand.
type taskSummary struct {
	running int
	// due is set if the notice of one is yet to be queued, and settled if that of one may be in the queue.
	due, settled bool
	// alerting is set if one alerts the person.
	alerting bool
}

// tasksByStarter sums up the tasks that sessions have started.
func (t *table) tasksByStarter() map[session.Key]taskSummary {
	all := map[session.Key]taskSummary{}
	for _, r := range t.rows {
		if r.place.Starter == (session.Key{}) {
			continue
		}
		sum := all[r.place.Starter]
		if !session.AtRest.Has(r.verdict.State) {
			sum.running++
		}
		switch r.place.Notice {
		case session.NoticeDue:
			sum.due = true
		case session.NoticeSettled:
			sum.settled = true
		case session.NoticeUnreachable:
			_, alerts := r.alert()
			sum.alerting = sum.alerting || alerts
		}
		all[r.place.Starter] = sum
	}
	return all
}

// delayDoneAlerts delays the done alert of each session that waits for others, and releases the rest.
func (t *table) delayDoneAlerts(now time.Time) {
	byStarter := t.tasksByStarter()
	for _, r := range t.rows {
		tasks := byStarter[r.record.Key]
		noticeOnItsWay := tasks.due || tasks.settled && r.outbox.Queued > 0 && r.outbox.Waits == ""
		delayed := r.team.inFan || noticeOnItsWay
		released := r.team.alertDelayed && !delayed && r.verdict.State == session.Done
		switch {
		case released && tasks.alerting: // the task's alert stands for both
			r.tracker.Ignore()
		case released:
			r.tracker.Ring(now)
		}
		r.team.alertDelayed = delayed
		r.team.tasks = tasks.running
	}
}

// describeTeam adds to a session what it has to do with tasks and fans.
func (r *row) describeTeam(s *session.Session) {
	s.Tasks = r.team.tasks
	if s.Tasks > 0 && session.AtRest.Has(s.State) {
		s.Background = true
	}
	_, alerts := r.tracker.Alert(r.id)
	if alerts {
		s.FinishedFan = r.tracker.Event.FinishedFan
	}
}

// JoinFan delays the done alert of an attempt's agent, until [Coordinator.LeaveFan] or [Coordinator.FinishFan].
func (c *Coordinator) JoinFan(agent session.Key) {
	c.editKeys([]session.Key{agent}, func(r *row, _ time.Time) { r.team.inFan = true })
}

// LeaveFan lets each of the agents alert for itself again, also of a turn that is over already.
func (c *Coordinator) LeaveFan(agents []session.Key) {
	c.editKeys(agents, func(r *row, _ time.Time) { r.team.inFan = false })
}

// FinishFan ends the delay for a fan's agents. The alert of announcer, which is one of them or
// else zero, says that all have finished. It takes the place of the done alerts of the others.
func (c *Coordinator) FinishFan(name string, agents []session.Key, announcer session.Key) {
	c.editKeys(agents, func(r *row, now time.Time) {
		r.team.inFan = false
		switch {
		case r.record.Key == announcer:
			r.tracker.Revive(now)
			r.tracker.Event.FinishedFan = name
		case r.verdict.State == session.Done:
			r.tracker.Ignore()
		}
	})
}

// editKeys changes, in one step, those of the sessions that are listed.
func (c *Coordinator) editKeys(keys []session.Key, edit func(r *row, now time.Time)) {
	c.send(func(s *state, now time.Time) {
		for _, key := range keys {
			r := s.findKey(key)
			if r != nil {
				edit(r, now)
			}
		}
	})
}
