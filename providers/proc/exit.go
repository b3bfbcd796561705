package proc

import (
	"context"
	"errors"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// Exit is how a process ended.
type Exit int

const (
	// UnknownExit means that the system does not tell.
	UnknownExit Exit = iota
	// Quit is an exit with success, on Ctrl-C, or because the terminal was closed.
	Quit
	// Failed is any other exit.
	Failed
)

// Wait returns nil once the process has ended, or the error of ctx.
func Wait(ctx context.Context, key session.Key) error {
	_, err := WaitForExit(ctx, key)
	return err
}

// WaitForExit is [Wait], and tells how the process ended.
func WaitForExit(ctx context.Context, key session.Key) (Exit, error) {
	exit := awaitExit(ctx, key)
	return exit, poll(ctx, key)
}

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
