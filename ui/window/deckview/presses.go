//go:build !darwin || cgo

package deckview

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"agentdeck/core/deck"
)

// Held says which buttons are down, by their numbers.
type Held [5]bool

// Presser is the part of [deck.Deck] that [Presses] needs.
type Presser interface {
	Press(context.Context, deck.Edge) error
}

// Presses sends the buttons' edges in order, each with its time, and never makes its
// caller wait for the deck. Its methods are for one goroutine.
type Presses struct {
	send func(deck.Edge)
	sent sync.WaitGroup

	mu    sync.Mutex // guards the rest, which the timers of held keys use too
	held  Held
	since [len(Held{})]time.Time // when each button last moved
	last  chan struct{}          // closed once every edge so far is sent
}

// pressTimeout keeps a deck that does not answer from holding up [Presses.Close].
const pressTimeout = 3 * time.Second

// NewPresses starts with all four buttons up.
func NewPresses(ctx context.Context, d Presser) *Presses {
	return &Presses{send: func(e deck.Edge) {
		limited, cancel := context.WithTimeout(ctx, pressTimeout)
		defer cancel()
		if err := d.Press(limited, e); err != nil && ctx.Err() == nil {
			slog.Warn("the deck missed a press", "button", e.Button, "error", err)
		}
	}}
}

// Held returns the buttons that are down.
func (p *Presses) Held() Held {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held
}

// Move sends Down, Up or Cancel, and reports whether it did. It drops a motion
// that cannot happen, such as a key's repeat or a release after a cancel.
func (p *Presses) Move(b deck.Button, m deck.Motion) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	down := m == deck.Down
	if !b.Valid() || p.held[b] == down {
		return false
	}
	now := time.Now()
	p.held[b] = down
	p.since[b] = now
	p.enqueue(deck.Edge{Button: b, Motion: m, At: now})
	if down {
		time.AfterFunc(deck.HoldAfter, func() { p.hold(b, now) })
	}
	return true
}

// Tap sends a whole press.
func (p *Presses) Tap(b deck.Button) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enqueue(deck.Edge{Button: b, Motion: deck.Tap})
}

// hold sends Held, if the button has not moved since it went down.
func (p *Presses) hold(b deck.Button, since time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[b] && p.since[b].Equal(since) {
		p.enqueue(deck.Edge{Button: b, Motion: deck.Held, At: time.Now()})
	}
}

// enqueue sends e after the edges before it. The caller holds p.mu.
func (p *Presses) enqueue(e deck.Edge) {
	previous := p.last
	done := make(chan struct{})
	p.last = done
	p.sent.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		p.send(e)
	})
}

// CancelAll releases every button with no effect.
func (p *Presses) CancelAll() {
	for b := deck.Button(1); b.Valid(); b++ {
		p.Move(b, deck.Cancel)
	}
}

// Close cancels what is held, so that it does not become a long press, and
// waits for the edges to be sent.
func (p *Presses) Close() {
	p.CancelAll()
	p.sent.Wait()
}
