package attention

import "agentdeck/core/session"

// OwesMail reports whether the person has yet to be told of the newest message in their box.
func (l *Ledger) OwesMail(box session.Mailbox) bool {
	return box.Unread > 0 && !box.Newest.Equal(l.entries[session.Human].Since)
}

// ToldOfMail notes that they have been.
func (l *Ledger) ToldOfMail(box session.Mailbox) {
	l.entries[session.Human] = Entry{Since: box.Newest}
	l.save(l.entries)
}
