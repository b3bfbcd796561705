package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// confirmTimeout is how long a session may take to show that a prompt has started a turn.
const confirmTimeout = 10 * time.Second

// schedule reports whether the queue's first prompt is due, or else why it waits though the session is at rest.
func schedule(s *session.Session, queued, unconfirmed []prompt) (due bool, whyWait string) {
	if len(queued) == 0 || !session.AtRest.Has(s.State) || s.Ended {
		return false, ""
	}
	if p, ok := atReset(queued); ok {
		return scheduleAtReset(s, p)
	}
	newest := queued[len(queued)-1].at
	lastChange := max(s.Since.UnixNano(), newest)
	if slices.ContainsFunc(unconfirmed, func(p prompt) bool { return p.at > lastChange }) {
		return false, message.Phrase("the last send is unconfirmed")
	}
	next := queued[0]
	if next.isFirst() && s.TurnStart.Before(time.Unix(0, next.at)) {
		// No turn was cut short: what came before was a first-run screen.
		return true, ""
	}
	whyWait = turn.WhyWait(s, time.Unix(0, newest))
	return whyWait == "", whyWait
}

// sendIfDue sends the first prompt of the queue, if its time has come.
func (q *Queue) sendIfDue(ctx context.Context, s *session.Session) error {
	queued, unconfirmed := q.outbox.of(s.Key)
	due, _ := schedule(s, queued, unconfirmed)
	if !due {
		return nil
	}
	if p, ok := atReset(queued); ok {
		return q.send(ctx, s, p)
	}
	if queued[0].isFirst() && mayBeLoading(s, time.Now()) {
		q.clearBusy(s.Key, errStarting)
		return provider.Untouched(errStarting)
	}
	return q.send(ctx, s, queued[0])
}

// send sends a stored prompt once. It stays in the queue only if nothing reached the agent.
func (q *Queue) send(ctx context.Context, s *session.Session, p prompt) error {
	var obstacle error
	q.setBusy(s.Key)
	defer func() { q.clearBusy(s.Key, obstacle) }()
	sent, err := q.outbox.markSent(p)
	if err != nil {
		obstacle = err
		return err
	}
	err = q.sender.Send(ctx, s, q.deck.StateOf(s), p.Text)
	if errors.Is(err, provider.ErrUntouched) {
		obstacle = err
		return errors.Join(message.New("nothing_sent_to", "nothing sent to {session}: {cause}", s.ID, err), q.outbox.move(sent, p))
	}
	if err == nil {
		err = q.awaitTurn(ctx, s)
	}
	if err != nil {
		return message.New("send_unconfirmed", "send to {session} unconfirmed: {cause}; look at its terminal", s.ID, err)
	}
	return q.outbox.remove(sent)
}

// SendNow takes the session's lock, and sends a prompt now or never: it is not stored.
// Unless the error wraps [provider.ErrUntouched], the text may have arrived.
func (q *Queue) SendNow(ctx context.Context, target *session.Session, text string) error {
	return q.locks.With(ctx, target.ID, func(s *session.Session) error {
		if err := q.sender.Send(ctx, s, q.deck.StateOf(s), text); err != nil {
			return err
		}
		_ = q.awaitTurn(ctx, s) // only so that the next prompt cannot follow too soon
		return nil
	})
}

// awaitTurn waits until a turn has begun since the session was as given. A short one may be over already.
// The text has gone by then, so the wait goes on even if the caller has left.
func (q *Queue) awaitTurn(ctx context.Context, before *session.Session) error {
	began := q.deck.Await(context.WithoutCancel(ctx), before.ID, confirmTimeout, func(current *session.Session) bool {
		if current == nil {
			return false
		}
		if session.AtRest.Has(current.State) {
			return current.State != session.Idle && !current.Since.Equal(before.Since)
		}
		return current.State != session.Unknown
	})
	if !began {
		return message.New("no_turn_began", "no turn began")
	}
	return nil
}
