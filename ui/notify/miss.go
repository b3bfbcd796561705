package notify

import (
	"context"

	"agentdeck/core/language"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Misses tells the notifier why a Focus brought no window forward. A click, the tray and the hotkey have nowhere else to say it.
type Misses chan message.Message

// NewMisses returns a channel for [Run].
func NewMisses() Misses { return make(Misses, 1) }

// Note takes what came of an intent, and passes it on if that was a miss. It never blocks.
func (m Misses) Note(result session.Result, err error) {
	why := result.Message
	if err != nil {
		why = message.Of(err)
	}
	if !result.Unseen && why.Code != message.TerminalNotRaised {
		return
	}
	select {
	case m <- why:
	default: // an earlier one is about to show
	}
}

func (n *notifier) tellMiss(ctx context.Context, why message.Message, s *session.Snapshot) {
	l := language.Of(s.Prefs)
	n.show(ctx, notice{slot: missSlot, state: session.Error, language: l, summary: l.Tr("AgentDeck could not take you there"), body: l.Error(why)})
}
