package control

import (
	"context"

	"agentdeck/core/session"
)

// opTell is the intent of [Router.Tell], so that it takes its turn with the queue's and the person's.
const opTell session.Op = "tell_now"

// Tell sends a prompt now or never: it is not stored. Unless the error wraps
// [provider.ErrUntouched], the text may have arrived.
func (r *Router) Tell(ctx context.Context, s *session.Session, text string) error {
	_, err := r.deck.Do(ctx, session.Intent{Op: opTell, Target: s.ID, Text: text})
	return err
}

// tell waits for the turn to show, even for a caller who has gone, or the next prompt could follow too soon.
func (r *Router) tell(ctx context.Context, s *session.Session, text string) error {
	err := r.agents.Send(ctx, s, r.stateOf(s), text)
	if err == nil {
		r.await(context.WithoutCancel(ctx), s, confirmWithin, func(now *session.Session) bool { return now == nil || began(s, now) })
	}
	return err
}
