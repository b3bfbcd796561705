package wake

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Backoff gives the waits between attempts. Each is twice the last, up to a limit.
type Backoff struct{ waits backoff.ExponentialBackOff }

// NewBackoff returns waits that grow from first to longest.
func NewBackoff(first, longest time.Duration) *Backoff {
	return &Backoff{waits: backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 2, MaxInterval: longest}}
}

// Next returns the next wait.
func (b *Backoff) Next() time.Duration { return b.waits.NextBackOff() }

// Reset starts again from the first wait. Call it after a success.
func (b *Backoff) Reset() { b.waits.Reset() }

// Wait sleeps for the next wait, as [Sleep] does.
func (b *Backoff) Wait(ctx context.Context) error { return Sleep(ctx, b.Next()) }

// Sleep returns after d, or with the context's error when that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
