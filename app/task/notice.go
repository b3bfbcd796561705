package task

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// foundWithin is how long after a restart an agent may take to be listed with all that it can do.
const foundWithin = 5 * time.Second

// noticeStage says how far the notice of an agent's task has got.
func (t *task) noticeStage() session.NoticeStage {
	switch {
	case t.unreachable:
		return session.NoticeUnreachable
	case !t.over, !t.Told, t.queueing:
		return session.NoticeDue
	}
	return session.NoticeSettled
}

// noticeLead starts the task's notice, and no other.
func (t *task) noticeLead() string {
	return "AgentDeck: the task " + t.Name + " that you delegated "
}

// notice tells how the task ended, and has none of its output.
func (t *task) notice() string {
	news := stateViews[t.State].news
	if t.Refusals != nil && *t.Refusals > 0 {
		news += ", with " + session.RefusedCalls(*t.Refusals).Text
	}
	return fmt.Sprintf("%s%s. To read its result: agentdeck delegate result %s", t.noticeLead(), news, t.Name)
}

// takesNotice reports whether a session, which may be nil, can be given a notice now.
// One whose queue is on hold cannot, since a new prompt would release those of the person.
func takesNotice(s *session.Session) bool {
	return s != nil && slices.Contains(s.Can, session.OpQueue) && s.Waits == ""
}

// notifyStarter queues the notice of a task that is over for the agent that started it.
// For as long as that agent can take none, the task alerts the person.
func (r *Runner) notifyStarter(t *task) {
	current := r.snapshot(t)
	if current.Person || current.Told {
		return
	}
	r.awaitListed(current.Starter)
	for range r.options.Deck.Follow(r.ctx) {
		if r.ctx.Err() != nil || r.snapshot(t).Told {
			return
		}
		s := r.sessionOf(current.Starter)
		if takesNotice(s) {
			_ = r.options.Locks.With(r.ctx, s.ID, func(s *session.Session) error { return r.queueNotice(t, s) }) // a failure alerts the person
		} else {
			r.markUnreachable(t)
		}
		starterEnded := s == nil && !current.Starter.alive()
		if starterEnded || r.snapshot(t).Told {
			return
		}
	}
}

// alive is false for no process.
func (p process) alive() bool { return p.PID != 0 && proc.Alive(p.key()) }

// awaitListed gives a starter time to be found again, if AgentDeck has only just started.
func (r *Runner) awaitListed(starter process) {
	ctx, cancel := context.WithDeadline(r.ctx, r.loaded.Add(foundWithin))
	defer cancel()
	for range r.options.Deck.Follow(ctx) {
		if ctx.Err() != nil || !starter.alive() || takesNotice(r.sessionOf(starter)) {
			return
		}
	}
}

// markUnreachable has the task alert the person, unless its starter has waited for the end, and so knows of it.
func (r *Runner) markUnreachable(t *task) {
	if r.snapshot(t).unreachable {
		return
	}
	r.update(t, func() {
		t.Told = t.Told || t.awaited
		t.unreachable = !t.Told
	})
}

// queueNotice queues a task's notice for its starter. It records that first, so that no notice comes twice.
func (r *Runner) queueNotice(t *task, s *session.Session) error {
	if r.snapshot(t).Starter.key() != s.Key || !takesNotice(s) {
		return nil
	}
	var notice string
	r.update(t, func() {
		if t.Told {
			return
		}
		notice = t.notice()
		t.Told = true
		t.queueing = true
		t.unreachable = false
	})
	if notice == "" {
		return nil
	}
	_, err := r.options.Queue.Add(r.ctx, s, notice)
	unreachable := err != nil && !r.alertsOfUnconfirmed(s)
	r.update(t, func() {
		t.queueing = false
		t.unreachable = unreachable
	})
	return err
}

// alertsOfUnconfirmed reports whether a starter has a done alert to give, and an unconfirmed prompt more than before.
// That notice may yet start a turn, so the one alert is the starter's, whose terminal is the place to look.
func (r *Runner) alertsOfUnconfirmed(before *session.Session) bool {
	now := r.options.Deck.Current(before)
	return now != nil && now.State == session.Done && now.Unconfirmed > before.Unconfirmed
}

// withdrawNotice sees to it that a task's starter gets no notice of it from now on.
func (r *Runner) withdrawNotice(t *task) {
	r.update(t, func() { t.Told = true })
	current := r.snapshot(t)
	s := r.sessionOf(current.Starter)
	if current.Person || s == nil {
		return
	}
	// If the starter has gone, so has its queue. A file that cannot be deleted is still not sent.
	_ = r.options.Locks.With(r.ctx, s.ID, func(s *session.Session) error { return r.options.Queue.Withdraw(s, current.noticeLead()) })
}
