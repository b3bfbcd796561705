package fan

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Stop closes every agent in the fan's folders, but for those of the attempt that ref names.
func (g *Registry) Stop(ctx context.Context, ref protocol.FanRef, by session.Caller) error {
	return g.closeAttempts(ctx, ref, by, func(number int) bool { return number != ref.Attempt })
}

// Close closes every agent in the folder of the attempt that ref names.
func (g *Registry) Close(ctx context.Context, ref protocol.FanRef, by session.Caller) error {
	return g.closeAttempts(ctx, ref, by, func(number int) bool { return number == ref.Attempt })
}

func (g *Registry) closeAttempts(ctx context.Context, ref protocol.FanRef, by session.Caller, chosen func(number int) bool) error {
	unlock := g.lockLaunches(ref)
	defer unlock()
	var ids, dirs []string
	err := g.withFan(ref, func(r *record) error {
		for _, a := range g.view(r).Attempts {
			if chosen(a.Number) {
				ids = append(ids, a.Open...)
				dirs = append(dirs, a.Dir)
			}
		}
		if slices.Contains(ids, by.Session) {
			return message.New("caller_in_attempt", "{session} works in an attempt that would be removed; run this from elsewhere", by.Session)
		}
		g.stopAwaiting(r, by)
		return nil
	})
	if err != nil {
		return err
	}
	if err := g.closeSessions(ctx, ids); err != nil {
		return err
	}
	for _, dir := range dirs {
		for _, closeWindow := range g.agents.Windows(dir) { // of an agent that is not listed yet
			closeWindow()
		}
	}
	return nil
}

// closeSessions closes the sessions side by side, and returns the first failure.
func (g *Registry) closeSessions(ctx context.Context, ids []string) error {
	failures := make([]error, len(ids))
	var closing sync.WaitGroup
	for i, id := range ids {
		closing.Go(func() { failures[i] = g.closeSession(ctx, id) })
	}
	closing.Wait()
	return cmp.Or(failures...)
}

// closeSession fails only if the session is still listed afterwards.
func (g *Registry) closeSession(ctx context.Context, id string) error {
	closeErr := g.agents.CloseSession(ctx, id)
	_, err := g.deck.Session(id)
	stillListed := err == nil
	if closeErr != nil && stillListed {
		return message.New("attempt_not_closed", "{cause}; end it yourself, and try again", closeErr)
	}
	return nil
}
