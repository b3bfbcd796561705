package notify

import (
	"context"
	"maps"
	"slices"
	"time"

	"agentdeck/core/attention"
)

// No event tells when the person leaves or comes back, so the desktop is asked: often while news
// waits for them, rarely while news only shows, and not at all otherwise.
const (
	askWhileOwed  = 5 * time.Second
	askWhileShown = 30 * time.Second
)

// absence follows whether the person is away, so that what ends meanwhile is told once, when they are back.
type absence struct {
	presence func(context.Context) attention.Presence

	away       bool
	returnedAt time.Time
	askedAt    time.Time
	// unseen has, by session id, when the end of its turn was shown, if there has been no input since.
	unseen map[string]time.Time
}

// follow brings a.away up to date. standing has the events whose cause still stands, and owed is whether any of them
// waits to be summed up. It returns the sessions whose news was shown to nobody, and how soon to call it again, or 0.
func (a *absence) follow(ctx context.Context, standing map[string]event, owed bool, now time.Time) (unseen []string, again time.Duration) {
	maps.DeleteFunc(a.unseen, func(id string, _ time.Time) bool { return !standing[id].canWait() })
	if !owed && len(a.unseen) == 0 {
		a.away = false
		a.askedAt = time.Time{}
		return nil, 0
	}
	every := askWhileShown
	if owed {
		every = askWhileOwed
	}
	if wait := a.askedAt.Add(every).Sub(now); wait > 0 {
		return nil, wait
	}
	a.askedAt = now
	p := a.presence(ctx)
	if a.away && !p.Away(now) {
		a.returnedAt = now
	}
	a.away = p.Away(now)
	maps.DeleteFunc(a.unseen, func(_ string, shown time.Time) bool { return p.LastInput.After(shown) })
	if a.away {
		unseen = slices.Collect(maps.Keys(a.unseen))
		clear(a.unseen)
		return unseen, askWhileOwed
	}
	if p.LastInput.IsZero() { // this desktop will never say that they were seen
		clear(a.unseen)
	}
	return nil, every
}

// shown notes the events that have just been told. It returns how soon to call follow, or 0.
func (a *absence) shown(events []event, now time.Time) (again time.Duration) {
	for _, e := range events {
		if !e.canWait() {
			continue
		}
		if a.unseen == nil {
			a.unseen = map[string]time.Time{}
		}
		a.unseen[e.session] = now
		again = askWhileShown
	}
	return again
}

// missed reports whether e belongs in the summary of the absence that has ended.
func (a *absence) missed(e event) bool { return e.canWait() && e.since.Before(a.returnedAt) }
