// Package presence asks the desktop whether someone is at it.
package presence

import (
	"context"
	"os"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// answerWithin is how long a desktop may take to answer.
const answerWithin = 2 * time.Second

// Present reports whether someone is provably at the desktop that shows the terminal, and has given input after since.
// Where the desktop does not tell of input, the terminal's own counts.
func Present(ctx context.Context, t session.Terminal, since time.Time) bool {
	p, answered := ask(ctx, t)
	if p.LastInput.IsZero() {
		p.LastInput = t.LastInput
	}
	return answered && p.Present(time.Now()) && p.LastInput.After(since)
}

// Here returns what this process's own desktop knows of the person.
func Here(ctx context.Context) attention.Presence {
	env := map[string]string{"DISPLAY": os.Getenv("DISPLAY"), "WAYLAND_DISPLAY": os.Getenv("WAYLAND_DISPLAY")}
	p, _ := ask(ctx, session.Terminal{Env: env}) // with no answer, nothing is known
	return p
}

func ask(ctx context.Context, t session.Terminal) (_ attention.Presence, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	answer := make(chan attention.Presence, 1)
	go func() { answer <- read(ctx, t) }() // a call to an X server cannot be cancelled
	select {
	case p := <-answer:
		return p, true
	case <-ctx.Done():
		return attention.Presence{}, false
	}
}
