package discover

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// Hold passes the session's requests for approval to decide, until ctx ends. It returns at once unless its CLI's channel gives them.
func (d *Discovery) Hold(ctx context.Context, s *session.Session, decide provider.Decide) error {
	a := d.agent(s.Key)
	if a == nil {
		return nil
	}
	holder, ok := a.cli().Provider.(provider.Holder)
	if !ok {
		return nil
	}
	return provider.Recover(func() error { return holder.Hold(ctx, a.Agent, s.Conversation, decide) })
}
