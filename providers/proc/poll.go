package proc

import (
	"context"
	"errors"
	"time"

	"agentdeck/core/session"
)

func gone(key session.Key) bool {
	_, err := Again(key)
	return errors.Is(err, ErrGone)
}

// poll waits for an exit that the system will not announce.
func poll(ctx context.Context, key session.Key) error {
	// An exit may be announced a moment before it shows, so the first pauses are short.
	for pause := time.Millisecond; !gone(key); pause = min(2*pause, time.Second) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil
}
