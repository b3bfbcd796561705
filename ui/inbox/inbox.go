// Package inbox lists in a terminal all that waits for the person, and shows a
// session's screen or question on request. It keeps nothing.
package inbox

import (
	"context"
	"fmt"
	"iter"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

const (
	// redialAfter is how soon a coordinator that is not there is tried again.
	redialAfter = 500 * time.Millisecond
	// frameRate is how often the terminal is brought up to date, if anything has changed.
	frameRate = 30
)

// Source is the coordinator, as the inbox uses it.
type Source interface {
	protocol.Caller
	// Follow is as in [deck.Deck]. It is called again after an error.
	Follow(ctx context.Context) iter.Seq2[deck.Status, error]
	Do(ctx context.Context, in session.Intent) (session.Result, error)
	Peek(ctx context.Context, id string) (session.Peek, error)
	Answer(ctx context.Context, a session.Answer) (session.Option, error)
	// AwaitQuestion returns the id of a session whose question the person has asked to see, as by a Focus.
	AwaitQuestion(ctx context.Context) (string, error)
}

// Options say how the inbox behaves.
type Options struct {
	// Snooze is how long an alert is put off.
	Snooze time.Duration
	// Stay keeps the inbox open after a jump.
	Stay bool
	// Show is the id of a session to open at once, if it is listed.
	Show string
}

// Run shows the inbox on the process's terminal until the person leaves it or ctx ends.
func Run(ctx context.Context, source Source, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	program := tea.NewProgram(&model{ctx: ctx, source: source, Options: o}, tea.WithoutSignalHandler(), tea.WithFPS(frameRate))
	defer context.AfterFunc(ctx, program.Quit)()
	go follow(ctx, source, program.Send)
	go awaitQuestions(ctx, source, program.Send)
	if _, err := program.Run(); err != nil {
		return fmt.Errorf("cannot show the inbox: %w", err)
	}
	return nil
}

func follow(ctx context.Context, source Source, send func(tea.Msg)) {
	for {
		for status, err := range source.Follow(ctx) {
			send(statusChanged{snapshot: status.Snapshot, err: err})
		}
		if err := wake.Sleep(ctx, redialAfter); err != nil {
			return
		}
	}
}

func awaitQuestions(ctx context.Context, source Source, send func(tea.Msg)) {
	for ctx.Err() == nil {
		id, err := source.AwaitQuestion(ctx)
		if err == nil {
			send(showRequested{id: id})
			continue
		}
		if err := wake.Sleep(ctx, redialAfter); err != nil {
			return
		}
	}
}
