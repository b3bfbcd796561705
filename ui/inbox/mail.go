package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
)

var errMailChanged = errors.New("more mail has just come, so that key was dropped")

// mailEntry is the row that stands for the person's mail.
func mailEntry(box session.Mailbox) entry {
	s := &session.Session{ID: "mail", Key: session.Key{Host: session.Local}, State: session.NeedsInput}
	s.Title = fmt.Sprint(box.Unread, " unread for you")
	return entry{Session: s, since: box.Newest, mail: true}
}

// label spells out what the entry waits for.
func (e entry) label() string {
	if e.mail {
		return "MAIL"
	}
	return e.AlertLabel(e.State)
}

// readMail is a look at the person's mail.
func (m *model) readMail(v *view) tea.Msg {
	messages, err := protocol.PersonsMail.Call(m.ctx, m.source, protocol.None{})
	look := peeked{view: v, err: err, peek: session.Peek{Question: true}}
	var parts []string
	for _, mail := range messages {
		heading := "From " + cmp.Or(mail.From, "an unidentified agent") + ", " + session.ClockTime(mail.At, time.Now())
		if mail.Returned {
			heading += ", to " + cmp.Or(mail.To, "a session") + ", which ended without reading it"
		}
		parts = append(parts, heading+"\n    "+strings.ReplaceAll(mail.Text, "\n", "\n    "))
		look.lastMail = mail.ID
	}
	look.peek.Text = strings.Join(parts, "\n\n")
	return look
}

// pressOnMail handles the keys on the mail's row, and in its view. It deletes only what that has shown.
func (m *model) pressOnMail(e entry, key string) tea.Cmd {
	switch {
	case m.view == nil && (key == "enter" || key == "space"):
		return m.open(e.ID)
	case m.view == nil || key != "d" || m.busy || m.view.lastMail == 0:
		return nil
	case time.Since(m.listChanged) < answer.Settle:
		m.say("", errMailChanged)
		return nil
	}
	m.busy = true
	through := m.view.lastMail
	return func() tea.Msg {
		_, err := protocol.DiscardMail.Call(m.ctx, m.source, through)
		return acted{note: "Mail deleted", err: err}
	}
}
