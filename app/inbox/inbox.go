// Package inbox is the coordinator's side of the inbox: it shows a session's screen, question or held request, and passes on the answer.
package inbox

import (
	"context"
	"log/slog"

	"agentdeck/app/config"
	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

var errAnswersOff = message.New("answers_off", "answering is off; set inbox.answers = true, and run agentdeck config apply")

// Screens reads the agents' screens and answers their dialogs: real ones, or the demo's.
type Screens interface {
	Peek(ctx context.Context, s *session.Session) (session.Peek, error)
	Answer(ctx context.Context, s *session.Session, state func() session.State, a session.Answer) (session.Option, error)
}

// Options say what an [Inbox] works with.
type Options struct {
	Deck    *coordinator.Coordinator
	Locks   *sessionlock.Locks
	Screens Screens
	// Settings returns those in force.
	Settings func() *config.Settings
	// Demo lets dialogs be answered whatever the settings say, since they are scripted.
	Demo bool
	Log  *slog.Logger
}

// Inbox is safe for concurrent use.
type Inbox struct{ options Options }

// New returns an inbox.
func New(o Options) *Inbox { return &Inbox{options: o} }

// Peek returns the question or the held request that a session waits on, or else its screen.
func (i *Inbox) Peek(ctx context.Context, by session.Caller, id string) (session.Peek, error) {
	s, err := i.options.Deck.Session(id)
	if err != nil {
		return session.Peek{}, err
	}
	if err := checkLocal(s); err != nil {
		return session.Peek{}, err
	}
	if s.Asks || s.Held {
		return i.question(by, id)
	}
	peek, err := i.options.Screens.Peek(ctx, s)
	if s.State.Blocked() && !i.answersDialogs() {
		peek = peek.Refused(errAnswersOff)
	}
	return peek, err
}

// Answer takes the session's lock, and picks one of the options that [Inbox.Peek] gave.
func (i *Inbox) Answer(ctx context.Context, by session.Caller, a session.Answer) (session.Option, error) {
	var picked session.Option
	err := i.options.Locks.With(ctx, a.Session, func(s *session.Session) (err error) {
		picked, err = i.answer(ctx, by, s, a)
		return err
	})
	if err != nil {
		return session.Option{}, err
	}
	i.options.Log.Info("answered", "session", a.Session, "option", a.Option, "by", by.String())
	return picked, nil
}

func (i *Inbox) answer(ctx context.Context, by session.Caller, s *session.Session, a session.Answer) (session.Option, error) {
	if err := checkLocal(s); err != nil {
		return session.Option{}, err
	}
	if by.Session == s.ID {
		return session.Option{}, message.New("answers_itself", "{session} cannot answer for itself", s.ID)
	}
	if s.Asks || s.Held { // nothing is typed for these, so inbox.answers plays no part
		return i.options.Deck.Reply(by, a)
	}
	if !i.answersDialogs() {
		return session.Option{}, errAnswersOff
	}
	return i.options.Screens.Answer(ctx, s, i.options.Deck.StateOf(s), a)
}

// checkLocal keeps a link from reaching this machine's own hosts.
func checkLocal(s *session.Session) error {
	if s.Host == session.Local {
		return nil
	}
	return message.New("screen_stays_on_host", "its screen stays on {host}, and is never sent here", s.Host)
}

func (i *Inbox) answersDialogs() bool { return i.options.Demo || i.options.Settings().Inbox.Answers }
