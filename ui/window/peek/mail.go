//go:build !darwin || cgo

package peek

import (
	"cmp"

	"fyne.io/fyne/v2"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// mailPage shows the person's mail, which stays until they delete it.
type mailPage struct {
	reading
	fetched  session.Mailbox // how the box stood when it was last asked for
	messages []protocol.Mail
	failure  error
	delete   *kit.Button
}

func newMailPage(env *kit.Env) *mailPage {
	p := new(mailPage)
	p.reading = newReading(env, p.rows, nil)
	p.delete = env.Button(env.Tr("Delete these…"), env.Tr("Deletes the messages that are shown, which takes them off the list."), p.confirmDelete)
	p.fetch()
	return p
}

func (p *mailPage) Title() string { return p.env.Tr("Mail for you") }

func (p *mailPage) Toolbar() fyne.CanvasObject { return p.delete }

func (p *mailPage) Update() {
	p.delete.SetEnabled(len(p.messages) > 0)
	if box := p.env.Status.Mail; box.Unread != p.fetched.Unread || !box.Newest.Equal(p.fetched.Newest) {
		p.fetch()
	}
}

func (p *mailPage) fetch() {
	p.fetched = p.env.Status.Mail
	kit.Call(p.env, protocol.PersonsMail, protocol.None{}, func(messages []protocol.Mail, err error) {
		p.messages = messages
		p.failure = err
		p.view.update()
		p.delete.SetEnabled(len(messages) > 0)
	})
}

// confirmDelete spares whatever arrives while it asks.
func (p *mailPage) confirmDelete() {
	through := p.messages[len(p.messages)-1].ID
	p.env.Confirm(kit.Confirmation{
		Title: p.env.Tr("Delete this mail?"), Text: p.env.Tr("Messages to delete: {count}. This cannot be undone.", len(p.messages)),
		Action: p.env.Tr("Delete"), Dangerous: true,
		OnConfirm: func() {
			kit.Call(p.env, protocol.DiscardMail, through, func(_ protocol.None, err error) {
				if err != nil {
					p.env.Fail(err)
					return
				}
				p.env.Back()
			})
		},
	})
}

func (p *mailPage) rows(columns int) (rows []row) {
	switch {
	case p.failure != nil:
		return remark(p.env.Error(p.failure), columns)
	case len(p.messages) == 0 && p.fetched.Unread == 0:
		return remark(p.env.Tr("No mail."), columns)
	}
	for _, m := range p.messages {
		rows = append(rows, remark(p.heading(m), columns)...)
		rows = append(rows, plainRows(reflow.Wrap(m.Text+"\n", columns))...)
	}
	return rows
}

func (p *mailPage) heading(m protocol.Mail) string {
	sender := cmp.Or(m.From, p.env.Tr("an unidentified agent"))
	if m.VerifiedHuman {
		sender = p.env.Tr("you")
	}
	heading := p.env.Tr("From {sender}, {time}", sender, words.Clock(p.env.Language, m.At, p.env.Now()))
	if m.Returned {
		return words.Join(heading, p.env.Tr("passed on to you, since {session} ended before reading it", cmp.Or(m.To, "?")))
	}
	return heading
}
