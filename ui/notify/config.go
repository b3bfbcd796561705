package notify

import (
	"context"

	"agentdeck/core/language"
	"agentdeck/core/session"
)

// tellConfigError shows why the config is not in force, until it is.
func (n *notifier) tellConfigError(ctx context.Context, s *session.Snapshot) {
	problem := s.ConfigUnread
	if problem == n.configError {
		return
	}
	if problem == "" {
		n.desktop.withdraw(ctx, configSlot)
		n.configError = ""
		return
	}
	l := language.Of(s.Prefs)
	n.show(ctx, notice{slot: configSlot, state: session.Error, language: l, summary: l.Tr("AgentDeck started without its config"), body: problem})
	if !n.unserved { // as at login, before the server has started
		n.configError = problem
	}
}
