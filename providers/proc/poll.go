package proc

import (
	"context"
	"errors"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/wake"
)

func gone(key session.Key) bool {
	_, err := Again(key)
	return errors.Is(err, ErrGone)
}

// poll waits for an exit that the system will not announce.
func poll(ctx context.Context, key session.Key) error {
	// An exit may be announced a moment before it shows, so the first pauses are short.
	pauses := wake.NewBackoff(time.Millisecond, time.Second)
	for !gone(key) {
		if err := pauses.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}
