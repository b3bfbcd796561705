package providers

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

type (
	// Question is a prompt that an agent was given.
	Question = provider.Question
	// Reply is what the agent's transcript says came of it.
	Reply = provider.Reply
)

// Replies reports whether [Discovery.Reply] can read the session's answers.
func (d *Discovery) Replies(s *session.Session) bool {
	_, ok := d.catalog().named(s.Provider).provider.(provider.Replier)
	return ok
}

// Reply reads what a session answered. Nothing else here returns conversation text.
func (d *Discovery) Reply(ctx context.Context, s *session.Session, q Question) (Reply, error) {
	replier, ok := d.catalog().named(s.Provider).provider.(provider.Replier)
	a := d.agent(s.Key)
	if a == nil || !ok {
		return Reply{}, proc.ErrGone
	}
	q.Conversation = s.Conversation
	var reply Reply
	err := provider.Recover(func() (err error) {
		reply, err = replier.Reply(ctx, a.Agent, q)
		return err
	})
	if err != nil {
		return Reply{}, err // what was read so far may not be the end
	}
	return reply, nil
}
