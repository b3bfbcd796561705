package discover

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// Replies reports whether [Discovery.Reply] can read the session's answers.
func (d *Discovery) Replies(s *session.Session) bool {
	_, ok := d.catalog().Named(s.Provider).Provider.(provider.Replier)
	return ok
}

// Reply reads what a session answered. Nothing else here returns conversation text.
func (d *Discovery) Reply(ctx context.Context, s *session.Session, q provider.Question) (provider.Reply, error) {
	replier, ok := d.catalog().Named(s.Provider).Provider.(provider.Replier)
	a := d.agent(s.Key)
	if a == nil || !ok {
		return provider.Reply{}, proc.ErrGone
	}
	q.Conversation = s.Conversation
	var reply provider.Reply
	err := provider.Recover(func() (err error) {
		reply, err = replier.Reply(ctx, a.Agent, q)
		return err
	})
	if err != nil {
		return provider.Reply{}, err // what was read so far may not be the end
	}
	return reply, nil
}
