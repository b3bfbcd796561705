package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// confirmWithin is how long a session may take to show that a control has worked.
const confirmWithin = 10 * time.Second

// resume is Continue: it sends its text to a session at rest, and queues it once for one that runs.
func (r *Router) resume(ctx context.Context, s *session.Session) (string, error) {
	text := *r.continueText.Load()
	if err := r.agents.CheckPrompt(s, text); err != nil {
		return "", err
	}
	_, unconfirmed := r.outbox.of(s.Key)
	earlier := r.outbox.continues(s.Key)
	if s.State == session.Running && len(earlier) > 0 {
		return "Already QUEUED", nil
	}
	p, err := r.outbox.add(s, text, true)
	if err != nil || s.State == session.Running {
		return "QUEUED", err
	}
	switch err = r.send(ctx, s, p); {
	case errors.Is(err, provider.ErrUntouched):
		return "", errors.Join(err, r.outbox.remove(p))
	case err != nil: // also if it could not be marked as sent, so that it is not left in the queue
		return "", errors.Join(err, r.outbox.remove(append(earlier, p)...))
	}
	return "Sent", r.outbox.remove(append(earlier, unconfirmed...)...)
}

// enqueue adds a prompt to the queue. If the session is at rest, the queue's first goes at once.
func (r *Router) enqueue(ctx context.Context, s *session.Session, text string) (string, error) {
	text, err := session.CleanPrompt(text)
	if err == nil {
		err = r.agents.CheckPrompt(s, text)
	}
	if err == nil {
		_, err = r.outbox.add(s, text, false)
	}
	if err != nil {
		return "", err
	}
	err = r.deliver(ctx, s)
	switch queued, _ := r.outbox.of(s.Key); {
	case errors.Is(err, provider.ErrUntouched):
		return fmt.Sprintf("QUEUED; it waits because %s", r.progressOf(s.Key).obstacle), nil
	case len(queued) == 0:
		return "Sent", err
	}
	return "QUEUED", err
}

// deliver sends the first prompt of the queue, if its time has come.
func (r *Router) deliver(ctx context.Context, s *session.Session) error {
	queued, unconfirmed := r.outbox.of(s.Key)
	if due, _ := schedule(s, queued, unconfirmed); !due {
		return nil
	}
	return r.send(ctx, s, queued[0])
}

// schedule reports whether the queue's first prompt is due, or else what holds it though the session is at rest.
func schedule(s *session.Session, queued, unconfirmed []prompt) (due bool, hold string) {
	if len(queued) == 0 || !session.AtRest.Has(s.State) || s.Ended {
		return false, ""
	}
	since, newest := s.Since.UnixNano(), queued[len(queued)-1].at
	if slices.ContainsFunc(unconfirmed, func(p prompt) bool { return p.at > max(since, newest) }) {
		return false, "the last send is unconfirmed"
	}
	hold = turn.Hold(s, time.Unix(0, newest))
	return hold == "", hold
}

// send sends a stored prompt once. It stays in the queue only if nothing reached the agent.
func (r *Router) send(ctx context.Context, s *session.Session, p prompt) error {
	r.note(s.Key, func(g *progress) { g.busy = true })
	var obstacle string
	defer r.note(s.Key, func(g *progress) { g.busy, g.obstacle = false, obstacle })
	sent, err := r.outbox.markSent(p)
	if err != nil {
		obstacle = err.Error()
		return err
	}
	err = r.agents.Send(ctx, s, r.stateOf(s), p.Text)
	if errors.Is(err, provider.ErrUntouched) {
		obstacle = err.Error()
		return errors.Join(fmt.Errorf("nothing sent to %s: %w", s.ID, err), r.outbox.move(sent, p))
	}
	// The text has gone, so its fate is worth knowing even if the caller has not waited.
	if err == nil && !r.await(context.WithoutCancel(ctx), s, confirmWithin, func(now *session.Session) bool { return now != nil && began(s, now) }) {
		err = errors.New("no turn began")
	}
	if err != nil {
		return fmt.Errorf("send to %s unconfirmed: %w; look at its terminal", s.ID, err)
	}
	return r.outbox.remove(sent)
}

// began reports whether a turn has begun since the session was at rest. A short one may be over already.
func began(before, now *session.Session) bool {
	if session.AtRest.Has(now.State) {
		return now.State != session.Idle && !now.Since.Equal(before.Since)
	}
	return now.State != session.Unknown
}

// Prompts returns what is held for a session: first the unconfirmed, then the queue in order.
func (r *Router) Prompts(id string) ([]session.Prompt, error) {
	s, err := r.deck.Session(id)
	if err != nil {
		return nil, err
	}
	if own, host := session.SplitID(id); host != "" {
		return nil, fmt.Errorf("its prompts stay on %s; run there: agentdeck queue %s", host, own)
	}
	queued, unconfirmed := r.outbox.of(s.Key)
	prompts := []session.Prompt{}
	for _, p := range append(unconfirmed, queued...) {
		prompts = append(prompts, session.Prompt{Text: p.Text, At: time.Unix(0, p.at), Unconfirmed: p.sent})
	}
	return prompts, nil
}

// clear forgets all that is held for a session, and says how much that was.
func (r *Router) clear(key session.Key) (int, error) {
	queued, unconfirmed := r.outbox.of(key)
	return len(queued) + len(unconfirmed), r.outbox.remove(append(queued, unconfirmed...)...)
}
