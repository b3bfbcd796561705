// Package ask puts a question to an agent, and returns what it answers. A question lives only
// as long as its caller waits, so one that is cancelled or times out is never typed later.
package ask

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"time"

	"agentdeck/app/fence"
	"agentdeck/app/mail"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// DefaultTimeout bounds an ask that names none.
const DefaultTimeout = 10 * time.Minute

// The failures that a caller may act on. Each starts its error's text.
var (
	errBlocked  = message.New("agent_blocked", "agent_blocked")
	errCycle    = message.New("ask_cycle", "ask_cycle")
	errTimeout  = message.New("timeout", "timeout")
	errNoAnswer = message.New("no_answer", "no_answer")
)

// Deck is the coordinator.
type Deck interface {
	Session(id string) (*session.Session, error)
	Follow(context.Context) iter.Seq2[deck.Status, error]
}

// Transcripts are the agents' own records: a [discover.Discovery].
type Transcripts interface {
	Replies(*session.Session) bool
	Reply(context.Context, *session.Session, provider.Question) (provider.Reply, error)
}

// Broker carries questions and answers. It is safe for concurrent use.
type Broker struct {
	Deck        Deck
	Transcripts Transcripts
	// Tell sends a prompt by the guarded path, now or never.
	Tell func(ctx context.Context, s *session.Session, text string) error

	waits waits
}

// Ask waits until the session is at rest, asks, and waits for the answer, which is fenced for any caller but the person.
func (b *Broker) Ask(ctx context.Context, by session.Caller, q protocol.AgentQuestion) (protocol.AgentAnswer, error) {
	text, err := mail.Clean(q.Text)
	if err != nil {
		return protocol.AgentAnswer{}, err
	}
	text, err = session.CleanPrompt(text)
	if err != nil {
		return protocol.AgentAnswer{}, err
	}
	if q.Timeout < 0 {
		return protocol.AgentAnswer{}, message.New("ask_negative_timeout", "the timeout is negative")
	}
	s, err := b.findTarget(q.To)
	if err != nil {
		return protocol.AgentAnswer{}, err
	}
	remove, err := b.waits.add(by, s.ID)
	if err != nil {
		return protocol.AgentAnswer{}, err
	}
	defer remove()
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(q.Timeout, DefaultTimeout), errTimeout)
	defer cancel()
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	if asker, err := b.Deck.Session(by.Session); err == nil {
		go b.withdrawWithAsker(ctx, asker, withdraw)
	}

	x := &exchange{Broker: b, target: s, question: provider.Question{Mark: rand.Text()[:10]}}
	if err := x.send(ctx, prompt(by, x.question.Mark, text)); err != nil {
		return protocol.AgentAnswer{}, message.New("ask_nothing_typed", "{cause}; nothing was typed", err)
	}
	reply, err := x.collect(ctx)
	switch {
	case err != nil:
		return protocol.AgentAnswer{}, err
	case by.Person:
		return protocol.AgentAnswer{From: s.ID, Text: session.PrintableLines(reply)}, nil
	}
	return protocol.AgentAnswer{From: s.ID, Text: fence.Around("the answer of the agent "+s.ID, reply)}, nil
}

// withdrawWithAsker withdraws an ask when its asker ends or is interrupted. Some CLIs then leave the command running.
func (b *Broker) withdrawWithAsker(ctx context.Context, asker *session.Session, withdraw context.CancelCauseFunc) {
	previous := asker.State
	for status, err := range b.Deck.Follow(ctx) {
		if err != nil {
			continue
		}
		current := status.FindLive(asker.ID)
		interrupted := current != nil && previous == session.Running && current.State == session.Idle
		if current == nil || interrupted {
			withdraw(message.New("asker_gone", "{session} was interrupted, or has ended", asker.ID))
			return
		}
		previous = current.State
	}
}

// findTarget returns the session, unless it can never be asked.
func (b *Broker) findTarget(id string) (*session.Session, error) {
	s, err := b.Deck.Session(id)
	switch {
	case err != nil:
		return nil, err
	case s.Host != session.Local:
		return nil, message.New("answers_stay_on_host", "answers stay on one machine; run this on {host}", s.Host)
	case s.State.Blocked(): // it is refused as blocked, which tells the asker more
		return s, nil
	case !b.Transcripts.Replies(s):
		return nil, message.New("answers_unreadable", "the answers of {session} cannot be read; use agentdeck queue, or mail", id)
	}
	return s, s.Check(session.OpQueue)
}

// prompt returns what is typed: the question, under a line that says who asks.
// That line also keeps the text from being a command of the CLI's.
func prompt(by session.Caller, mark, text string) string {
	who := "the person"
	if !by.Person {
		who = by.String() + " (an agent, not the user)"
	}
	return fmt.Sprintf("AgentDeck question %s from %s. Your last message of this turn goes back as the answer.\n%s", mark, who, text)
}
