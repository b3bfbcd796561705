package desktop

import (
	"context"
	"iter"

	"agentdeck/core/deck"
	"agentdeck/core/wake"
)

// sharedStatus lets the tray, the notifier and the hotkey follow one stream, so that each status is sent and decoded once.
type sharedStatus struct {
	latest wake.Latest[statusUpdate]
}

// statusUpdate is how the stream stands. It has no status before the first, or once it has ended.
type statusUpdate struct {
	status *deck.Status
	ended  bool
	err    error
}

func newSharedStatus() *sharedStatus {
	s := new(sharedStatus)
	s.latest.Store(statusUpdate{})
	return s
}

// read passes on what source yields, until that or ctx ends.
func (s *sharedStatus) read(ctx context.Context, source deck.Follower) {
	for status, err := range source.Follow(ctx) {
		if err != nil {
			s.latest.Store(statusUpdate{ended: true, err: err})
			return
		}
		s.latest.Store(statusUpdate{status: &status})
	}
	s.latest.Store(statusUpdate{ended: true})
}

// Follow implements [deck.Follower].
func (s *sharedStatus) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return func(yield func(deck.Status, error) bool) {
		for {
			update, replaced := s.latest.Load()
			if update.err != nil {
				yield(deck.Status{}, update.err)
			}
			if update.ended {
				return
			}
			if update.status != nil && !yield(*update.status, nil) {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-replaced:
			}
		}
	}
}
