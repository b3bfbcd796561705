package inbox

import (
	"context"
	"slices"
	"sync"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// Channels gives the requests for approval of the CLIs that need no hook for that.
type Channels interface {
	Hold(ctx context.Context, s *session.Session, decide provider.Decide) error
}

// wait is a conversation's time of needing approval.
type wait struct{ session, conversation string }

// HoldFromChannels holds the requests of each session for as long as it needs approval, until ctx ends.
func (i *Inbox) HoldFromChannels(ctx context.Context, channels Channels) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stopAll := context.WithCancel(ctx)
	defer stopAll()
	stops := map[wait]func(){}
	for status := range i.options.Deck.Follow(ctx) {
		ended := stops
		stops = map[wait]func(){}
		for n := range status.Sessions {
			s := &status.Sessions[n]
			if !i.holdsFromChannel(s) {
				continue
			}
			w := wait{session: s.ID, conversation: s.Conversation}
			stops[w] = ended[w]
			delete(ended, w)
			if stops[w] == nil {
				holding, stop := context.WithCancel(ctx)
				stops[w] = stop
				running.Go(func() { i.holdFrom(holding, channels, s) })
			}
		}
		for _, stop := range ended {
			stop()
		}
	}
}

func (i *Inbox) holdsFromChannel(s *session.Session) bool {
	waits := s.State == session.NeedsApproval && s.Host == session.Local && s.Channel
	return waits && slices.Contains(i.options.Settings().Inbox.Hold, s.Provider)
}

func (i *Inbox) holdFrom(ctx context.Context, channels Channels, s *session.Session) {
	decide := func(ctx context.Context, r session.Request) (session.Decision, error) {
		return i.options.Deck.Hold(ctx, s.ID, r)
	}
	if err := channels.Hold(ctx, s, decide); err != nil {
		i.options.Log.Warn("cannot hold its approvals", "session", s.ID, "error", err)
	}
}
