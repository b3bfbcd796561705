package notify

import (
	"context"

	"agentdeck/core/language"
	"agentdeck/core/session"
)

// configSlot is below those of the alerts.
const configSlot = -1

// tellConfigError shows why the config is not in force, until it is. told is what the last call returned.
func (n *notifier) tellConfigError(ctx context.Context, told string, s *session.Snapshot) string {
	problem := s.ConfigUnread
	if problem == told {
		return told
	}
	if problem == "" {
		n.desktop.withdraw(ctx, configSlot)
		return ""
	}
	l := language.Of(s.Prefs)
	n.show(ctx, notice{slot: configSlot, state: session.Error, language: l, summary: l.Tr("AgentDeck started without its config"), body: problem})
	if n.unserved { // as at login, before the server has started
		return told
	}
	return problem
}
