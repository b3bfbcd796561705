//go:build !darwin || cgo

package peek

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

const mailListWidth = 180

// mailPage lists the person's mail beside the message that is open. Mail stays until they delete it.
type mailPage struct {
	reading
	fetched  session.Mailbox // how the box stood when it was last asked for
	messages []protocol.Mail
	// open is the index of the message that is shown.
	open    int
	failure error

	list                 *fyne.Container
	entries              []*kit.Button
	deleteOne, deleteAll *kit.Button
}

func newMailPage(env *kit.Env) *mailPage {
	p := &mailPage{list: kit.Column(3)}
	p.reading = newReading(env, p.rows, nil)
	left := kit.Wide(mailListWidth, env.Scroll(kit.Inset(p.list, 3, 3)))
	p.content = kit.Inset(container.NewBorder(nil, nil, left, nil, p.view), kit.Margin, 0)
	p.deleteOne = env.Button(env.Tr("Delete this one…"), "", func() {
		p.confirmDelete(protocol.DeleteMail, p.messages[p.open:p.open+1])
	})
	p.deleteAll = env.Button(env.Tr("Delete all…"), "", func() { p.confirmDelete(protocol.DiscardMail, p.messages) })
	p.fetch()
	return p
}

func (p *mailPage) Title() string { return p.env.Tr("Mail for you") }

func (p *mailPage) Toolbar() fyne.CanvasObject { return kit.Across(p.deleteOne, p.deleteAll) }

func (p *mailPage) Update() {
	p.deleteOne.SetEnabled(len(p.messages) > 0)
	p.deleteAll.SetEnabled(len(p.messages) > 0)
	if box := p.env.Status.Mail; box.Unread != p.fetched.Unread || !box.Newest.Equal(p.fetched.Newest) {
		p.fetch()
	}
}

func (p *mailPage) fetch() {
	p.fetched = p.env.Status.Mail
	kit.Call(p.env, protocol.PersonsMail, protocol.None{}, func(messages []protocol.Mail, err error) {
		p.failure = err
		p.setMessages(messages)
		p.Update()
	})
}

// setMessages keeps the same message open, and the person's place in it. If that has gone, the next is opened.
func (p *mailPage) setMessages(messages []protocol.Mail) {
	same := slices.IndexFunc(messages, func(m protocol.Mail) bool { return p.open < len(p.messages) && m.ID == p.messages[p.open].ID })
	p.messages = messages
	p.entries = nil
	p.list.Objects = nil
	for i, m := range messages {
		entry := p.env.Button(words.Join(words.Clock(p.env.Language, m.At, p.env.Now()), p.sender(m)), "", func() { p.turnTo(i) })
		entry.Kind = kit.Quiet
		entry.Leading = true
		entry.Selected = i == same
		p.entries = append(p.entries, entry)
		p.list.Objects = append(p.list.Objects, kit.Wide(mailListWidth-6, entry))
	}
	p.content.Refresh()
	if same < 0 {
		p.turnTo(max(0, min(p.open, len(messages)-1)))
		return
	}
	p.open = same
}

func (p *mailPage) turnTo(index int) {
	p.open = index
	for i, entry := range p.entries {
		entry.SetSelected(i == index)
	}
	p.view.restart(false)
}

// confirmDelete gives the method the id of the last of the messages, and so spares whatever arrives while it asks.
func (p *mailPage) confirmDelete(method protocol.Method[int64, protocol.None], unwanted []protocol.Mail) {
	last := unwanted[len(unwanted)-1].ID
	empties := len(unwanted) == len(p.messages)
	p.env.Confirm(kit.Confirmation{
		Title: p.env.Tr("Delete this mail?"), Text: p.env.Tr("Messages to delete: {count}. This cannot be undone.", len(unwanted)),
		Action: p.env.Tr("Delete"), Dangerous: true,
		OnConfirm: func() {
			kit.Call(p.env, method, last, func(_ protocol.None, err error) {
				switch {
				case err != nil:
					p.env.Fail(err)
				case empties:
					p.env.Back()
				default:
					p.fetch()
				}
			})
		},
	})
}

func (p *mailPage) rows(columns int) []row {
	switch {
	case p.failure != nil:
		return remark(p.env.Error(p.failure), columns)
	case len(p.messages) > 0:
		m := p.messages[p.open]
		return append(remark(p.heading(m)+"\n", columns), plainRows(reflow.Wrap(m.Text, columns))...)
	case p.fetched.Unread == 0:
		return remark(p.env.Tr("No mail."), columns)
	}
	return nil
}

func (p *mailPage) sender(m protocol.Mail) string {
	if m.VerifiedHuman {
		return p.env.Tr("you")
	}
	return cmp.Or(m.From, p.env.Tr("an unknown agent"))
}

func (p *mailPage) heading(m protocol.Mail) string {
	heading := p.env.Tr("From {sender}, {time}", p.sender(m), words.Clock(p.env.Language, m.At, p.env.Now()))
	if m.Returned {
		return heading + "\n" + p.env.Tr("It was for {session}, which ended before reading it.", cmp.Or(m.To, "?"))
	}
	return heading
}
