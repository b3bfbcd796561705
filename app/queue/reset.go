package queue

import (
	"errors"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

const (
	// resetMargin allows for a clock that is ahead of the vendor's.
	resetMargin = 5 * time.Second
	// recheckResetAfter bounds a wait for a reset, since a timer stands still while the machine sleeps.
	recheckResetAfter = 30 * time.Second
)

// ContinueAtReset queues Continue for s and for all that the same limit has stopped, to be sent once that has reset.
// It needs no lock of the others, because it sends nothing itself.
func (q *Queue) ContinueAtReset(s *session.Session) (session.Result, error) {
	status := q.deck.Status()
	stop := status.LimitStopOf(s.ID)
	if stop.Sessions == nil {
		return session.Result{}, message.New("not_at_limit", "{session} is not stopped at a limit", s.ID)
	}
	if stop.ResetsAt.IsZero() {
		return session.Result{}, message.New("reset_unknown", "{session} does not say when its limit resets; continue it yourself then", s.ID)
	}
	var refusals error
	queued := 0
	for _, agent := range stop.Sessions {
		if err := q.addAtReset(agent, stop.ResetsAt); err != nil {
			refusals = errors.Join(refusals, err)
			continue
		}
		queued++
	}
	at := session.ClockTime(stop.ResetsAt, zone.Now())
	switch {
	case queued == 0:
		return session.Result{}, refusals
	case refusals != nil:
		return session.Result{}, message.New("some_queued_at_reset",
			"{count} of {all} will continue at {time}, but {cause}", queued, len(stop.Sessions), at, refusals)
	}
	return session.Result{Message: message.New("queued_at_reset", "{count} will continue at {time}", queued, at)}, nil
}

// addAtReset puts the session's Continue in the place of any earlier one, and ends its alert.
func (q *Queue) addAtReset(s *session.Session, reset time.Time) error {
	defer q.refresh(s)
	if err := s.Check(session.OpContinue); err != nil {
		return err
	}
	text := q.continueText()
	if err := q.sender.CheckPrompt(s, text); err != nil {
		return err
	}
	earlier := q.outbox.continues(s.Key)
	if _, err := q.outbox.add(s, contents{Continue: true, Text: text, NotBefore: reset.Add(resetMargin).Unix()}); err != nil {
		return err
	}
	q.deck.Viewed(s.ID)
	return q.outbox.remove(earlier...)
}

// atReset returns the Continue that waits for a reset. It goes first, and holds the whole queue until then.
func atReset(queued []prompt) (prompt, bool) {
	i := slices.IndexFunc(queued, func(p prompt) bool { return p.NotBefore != 0 })
	if i < 0 {
		return prompt{}, false
	}
	return queued[i], true
}

// scheduleAtReset is [schedule] for a queue in which p waits for a reset.
func scheduleAtReset(s *session.Session, p prompt) (due bool, whyWait string) {
	if time.Now().Unix() < p.NotBefore {
		return false, "it waits for the limit to reset at " + session.ClockTime(time.Unix(p.NotBefore, 0).Add(-resetMargin), zone.Now())
	}
	return stillStopped(s, p), ""
}

// stillStopped reports whether s is at the stop for which p was queued. A later turn may have run while nothing watched.
func stillStopped(s *session.Session, p prompt) bool {
	return s.StoppedAtLimit() && !s.TurnStart.After(time.Unix(0, p.at))
}

// dropOvertaken forgets the Continue of each session that has gone on before the reset, where it would interrupt other work.
func (q *Queue) dropOvertaken(sessions []session.Session) {
	for _, p := range q.outbox.all() {
		if p.NotBefore == 0 || p.sent || q.progressOf(p.key()).busy {
			continue
		}
		s := findKey(sessions, p.key())
		if s != nil && s.State != session.Unknown && !stillStopped(s, p) {
			_ = q.outbox.remove(p) // a file that stays is dropped at the next start
		}
	}
}

// nextReset fires when a reset may have come. It is nil if no prompt waits for one.
func (q *Queue) nextReset(now time.Time) <-chan time.Time {
	var waits []time.Duration
	for _, p := range q.outbox.all() {
		if p.NotBefore > now.Unix() {
			waits = append(waits, time.Until(time.Unix(p.NotBefore, 0)))
		}
	}
	if waits == nil {
		return nil
	}
	return time.After(min(slices.Min(waits), recheckResetAfter))
}
