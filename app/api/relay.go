package api

import (
	"context"
	"errors"
	"io"
	"iter"
	"net"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Relay is a [deck.Deck] that outlasts any one coordinator: it connects for
// each use, and its followers carry on with whichever coordinator comes next.
type Relay struct {
	Dial func(context.Context) (net.Conn, error)
}

// Follow implements [deck.Deck]. Its only error is [ErrQuit].
func (r Relay) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return reconnecting(ctx, r, (*Client).Follow)
}

// Frames implements [deck.Deck]. Its only error is [ErrQuit].
func (r Relay) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return reconnecting(ctx, r, (*Client).Frames)
}

func reconnecting[T any](ctx context.Context, r Relay, follow func(*Client, context.Context) iter.Seq2[T, error]) iter.Seq2[T, error] {
	const soonest, latest = 10 * time.Millisecond, 2 * time.Second
	return func(yield func(T, error) bool) {
		wait := soonest
		// once reports whether to connect again.
		once := func(conn io.ReadWriteCloser) bool {
			defer conn.Close()
			for v, err := range follow(NewClient(conn), ctx) {
				if err != nil && !errors.Is(err, ErrQuit) {
					return true
				}
				wait = soonest
				if !yield(v, err) {
					break
				}
			}
			return false
		}
		for ; ; wait = min(2*wait, latest) {
			if conn, err := r.Dial(ctx); err == nil && !once(conn) {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
		}
	}
}

// Call implements [Caller].
func (r Relay) Call(ctx context.Context, req Request) (Response, error) {
	conn, err := r.Dial(ctx)
	if err != nil {
		return Response{}, ErrClosed
	}
	defer conn.Close()
	return NewClient(conn).Call(ctx, req)
}

// Press implements [deck.Deck].
func (r Relay) Press(ctx context.Context, e deck.Edge) error { return press(ctx, r, e) }

// Do implements [deck.Deck].
func (r Relay) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	return Do.Call(ctx, r, in)
}
