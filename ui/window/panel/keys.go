package panel

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"agentdeck/core/deck"
)

// Held says which buttons are down, by their numbers.
type Held [5]bool

// Presser is the part of [deck.Deck] that keys need.
type Presser interface {
	Press(context.Context, deck.Edge) error
}

// Keys sends the buttons' edges in order, each with its time, and never makes its
// caller wait for the deck. Its methods are for one goroutine.
type Keys struct {
	send func(deck.Edge)
	sent sync.WaitGroup

	mu    sync.Mutex // guards the rest, which the timers of held keys use too
	held  Held
	since [len(Held{})]time.Time // when each button last moved
	last  chan struct{}          // closed once every edge so far is sent
}

// pressTimeout keeps a deck that does not answer from holding up [Keys.Close].
const pressTimeout = 3 * time.Second

// NewKeys returns four keys that are up.
func NewKeys(ctx context.Context, d Presser) *Keys {
	return &Keys{send: func(e deck.Edge) {
		limited, cancel := context.WithTimeout(ctx, pressTimeout)
		defer cancel()
		if err := d.Press(limited, e); err != nil && ctx.Err() == nil {
			slog.Warn("the deck missed a press", "button", e.Button, "error", err)
		}
	}}
}

// Held returns the buttons that are down.
func (k *Keys) Held() Held {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.held
}

// Move sends Down, Up or Cancel, and reports whether it did. It drops a motion
// that cannot happen, such as a key's repeat or a release after a cancel.
func (k *Keys) Move(b deck.Button, m deck.Motion) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	down := m == deck.Down
	if !b.Valid() || k.held[b] == down {
		return false
	}
	now := time.Now()
	k.held[b] = down
	k.since[b] = now
	k.enqueue(deck.Edge{Button: b, Motion: m, At: now})
	if down {
		time.AfterFunc(deck.HoldAfter, func() { k.hold(b, now) })
	}
	return true
}

// hold sends Held, if the button has not moved since it went down.
func (k *Keys) hold(b deck.Button, since time.Time) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.held[b] && k.since[b].Equal(since) {
		k.enqueue(deck.Edge{Button: b, Motion: deck.Held, At: time.Now()})
	}
}

// enqueue sends e after the edges before it. The caller holds k.mu.
func (k *Keys) enqueue(e deck.Edge) {
	previous := k.last
	done := make(chan struct{})
	k.last = done
	k.sent.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		k.send(e)
	})
}

// CancelAll releases every button with no effect.
func (k *Keys) CancelAll() {
	for b := deck.Button(1); b.Valid(); b++ {
		k.Move(b, deck.Cancel)
	}
}

// Close cancels what is held, so that it does not become a long press, and
// waits for the edges to be sent.
func (k *Keys) Close() {
	k.CancelAll()
	k.sent.Wait()
}
