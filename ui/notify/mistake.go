package notify

import (
	"context"

	"agentdeck/core/session"
)

// mistakeSlot is below those of the alerts.
const mistakeSlot = -1

// tellMistake shows why the config is not in force, until it is. told is what the last call returned.
func (n *notifier) tellMistake(ctx context.Context, told, mistake string) string {
	if mistake == told {
		return told
	}
	if mistake == "" {
		n.desktop.withdraw(ctx, mistakeSlot)
		return ""
	}
	n.show(ctx, notice{slot: mistakeSlot, state: session.Error, summary: "AgentDeck started without its config", body: mistake})
	if n.unserved { // as at login, before the server has started
		return told
	}
	return mistake
}
