package notify

import (
	"context"

	"agentdeck/core/session"
)

// configSlot is below those of the alerts.
const configSlot = -1

// tellConfigError shows why the config is not in force, until it is. told is what the last call returned.
func (n *notifier) tellConfigError(ctx context.Context, told, problem string) string {
	if problem == told {
		return told
	}
	if problem == "" {
		n.desktop.withdraw(ctx, configSlot)
		return ""
	}
	n.show(ctx, notice{slot: configSlot, state: session.Error, summary: "AgentDeck started without its config", body: problem})
	if n.unserved { // as at login, before the server has started
		return told
	}
	return problem
}
