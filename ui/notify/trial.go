package notify

import (
	"context"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Tests is how [Run] is asked for a notification that says that it is a test.
type Tests chan chan error

// Send has one shown, whatever pause or quiet hours there are, and says why if that fails.
func (t Tests) Send(ctx context.Context) error {
	const timeout = 10 * time.Second
	outcome := make(chan error, 1)
	select {
	case t <- outcome:
		return <-outcome
	case <-time.After(timeout):
		return message.New("notifications_elsewhere", "this AgentDeck is not the one that notifies")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (n *notifier) showTest(ctx context.Context, s *session.Snapshot) error {
	l := language.Of(s.Prefs)
	return n.desktop.show(ctx, notice{
		slot: testSlot, state: session.Done, sound: s.Prefs.Sound, language: l,
		summary: l.Tr("A test from AgentDeck"), body: l.Tr("This is how you are told that an agent needs you."),
	})
}
