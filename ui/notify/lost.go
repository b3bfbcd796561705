package notify

import (
	"context"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// offerAgainAfter is how often an offer that is held back checks whether the quiet has ended.
const offerAgainAfter = 30 * time.Second

// offerLost shows the offer to reopen the lost sessions for as long as it stands. It returns how soon to call it again, or 0.
func (n *notifier) offerLost(ctx context.Context, s *session.Snapshot) time.Duration {
	more := s.Lost > n.offered
	switch {
	case s.Lost == n.offered:
		return 0
	case s.Lost == 0:
		n.desktop.withdraw(ctx, lostSlot)
		n.offered = 0
		return 0
	case more && s.Prefs.Silent(zone.Now()):
		return offerAgainAfter
	}
	l := language.Of(s.Prefs)
	n.show(ctx, notice{
		slot: lostSlot, session: lostTarget, state: session.NeedsInput, revision: !more, language: l,
		summary: l.Tr("Reopen {sessions}?", s.LostCount()),
		body:    l.Tr("The machine restarted, or tmux ended. Click to reopen in SAFE, or run: agentdeck resume --all"),
	})
	if !n.unserved { // as at login, before the server has started
		n.offered = s.Lost
	}
	return 0
}
