package notify

import (
	"context"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// tellOfMail says once that mail has come, and never what it says. It returns how soon to call it again, or 0.
func (n *notifier) tellOfMail(ctx context.Context, s *session.Snapshot) time.Duration {
	if s.Mail.Unread == 0 && n.showsMail {
		n.desktop.withdraw(ctx, mailSlot)
		n.showsMail = false
	}
	if !n.ledger.OwesMail(s.Mail) {
		return 0
	}
	if s.Prefs.Silent(zone.Now()) {
		return offerAgainAfter
	}
	l := language.Of(s.Prefs)
	n.show(ctx, notice{
		language: l, slot: mailSlot, session: session.Human, state: session.NeedsInput, sound: s.Prefs.Sound && !n.showsMail,
		summary: l.Tr("Mail for you: {count} unread", s.Mail.Unread),
		body:    l.Tr("Read it in the window, or run: agentdeck inbox"),
	})
	if !n.unserved { // a server that starts says so
		n.ledger.ToldOfMail(s.Mail)
		n.showsMail = true
	}
	return 0
}
