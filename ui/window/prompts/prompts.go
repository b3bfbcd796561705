//go:build !darwin || cgo

// Package prompts is the window's page for a session's queue: it lists what waits, removes it, and adds more.
package prompts

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

type page struct {
	env     *kit.Env
	id      string
	fetched session.Outbox // how the queue stood when it was last asked for
	content fyne.CanvasObject
	list    *fyne.Container
	entry   *kit.Entry
	add     *kit.Button
	move    *kit.Button
	adding  bool
}

// Page returns the page for a session.
func Page(id string) kit.NewScreen {
	return func(env *kit.Env) kit.Screen {
		p := &page{env: env, id: id, list: kit.Column(8), entry: env.MultiLineEntry()}
		p.entry.PlaceHolder = env.Tr("A prompt. It is sent once the agent's turn is over.")
		p.entry.SetMinRowsVisible(2)
		p.entry.OnSubmitted = func(string) { p.add.Tapped(nil) }
		p.entry.OnChanged = func(string) { p.Update() }
		p.add = env.Button(env.Tr("Queue it"), env.Tr("Keyboard: {key}", kit.ShortcutName("Enter")), p.queue)
		p.add.Kind = kit.Primary
		p.move = env.Button(env.Tr("Move to another session…"), env.Tr("Gives the queued prompts to another session."), p.offerMove)
		compose := kit.Inset(kit.Fill(0, p.entry, p.add), 0, 3)
		p.content = kit.Inset(container.NewBorder(nil, compose, nil, nil, env.Scroll(kit.Inset(p.list, 1, 1))), kit.Margin, 0)
		p.fetch()
		return p
	}
}

func (p *page) Content() fyne.CanvasObject { return p.content }

func (p *page) Toolbar() fyne.CanvasObject { return kit.Across(p.move) }

func (p *page) FirstFocus() fyne.Focusable { return p.entry }

func (p *page) Title() string {
	name := p.id
	if s := p.env.Status.Find(p.id); s != nil {
		name = words.Title(s)
	}
	return p.env.Tr("Prompts for “{session}”", name)
}

func (p *page) outbox() session.Outbox {
	if s := p.env.Status.Find(p.id); s != nil {
		return s.Outbox
	}
	return session.Outbox{}
}

func (p *page) Update() {
	outbox := p.outbox()
	p.add.SetEnabled(!p.adding && strings.TrimSpace(p.entry.Text) != "")
	kit.SetVisible(p.move, outbox.Queued > 0 && len(p.receivers()) > 0)
	if outbox.Queued != p.fetched.Queued || outbox.Unconfirmed != p.fetched.Unconfirmed || outbox.Waits != p.fetched.Waits {
		p.fetch()
	}
}

func (p *page) fetch() {
	p.fetched = p.outbox()
	kit.Call(p.env, protocol.Prompts, p.id, p.show)
}

func (p *page) whyHeld(prompts []session.Prompt) string {
	for _, prompt := range prompts {
		if prompt.Obstacle != nil && prompt.Obstacle.Text == p.fetched.Waits {
			return p.env.Error(*prompt.Obstacle)
		}
	}
	return p.env.Phrase(p.fetched.Waits)
}

func (p *page) show(prompts []session.Prompt, err error) {
	p.list.Objects = nil
	switch {
	case err != nil:
		p.list.Add(kit.Card(kit.Paragraph(p.env.Error(err))))
	case len(prompts) == 0:
		p.list.Add(kit.Card(kit.Paragraph(p.env.Tr("Nothing is queued."))))
	case p.fetched.Waits != "":
		p.list.Add(kit.Paragraph(p.env.Tr("The queue is on hold: {cause}", p.whyHeld(prompts))))
	}
	for _, prompt := range prompts {
		p.list.Add(p.card(prompt))
	}
	p.list.Refresh()
}

func (p *page) card(prompt session.Prompt) fyne.CanvasObject {
	at := words.Clock(p.env.Language, prompt.At, p.env.Now())
	standing := kit.NewText(p.env.Tr("Queued at {time}", at), kit.Small)
	if prompt.Unconfirmed {
		standing.Set(p.env.Tr("Sent at {time}, but not seen to arrive", at), kit.Small.In(theme.ColorNameWarning))
	}
	remove := p.env.Button(p.env.Tr("Remove"), p.env.Tr("Takes this prompt out of the queue."), func() {
		kit.Call(p.env, protocol.RemovePrompt, protocol.PromptRef{Session: p.id, At: prompt.At}, func(_ protocol.None, err error) {
			if err != nil {
				p.env.Fail(err)
			}
			p.fetch()
		})
	})
	text := container.NewVBox(kit.Inset(standing, theme.InnerPadding(), 0), kit.Paragraph(session.PrintableLines(prompt.Text)))
	return kit.Card(container.NewBorder(nil, nil, nil, container.NewVBox(remove), text))
}

// queue leaves the text in its field until the coordinator has it.
func (p *page) queue() {
	p.adding = true
	p.Update()
	in := protocol.IntentOf(session.Intent{Op: session.OpQueue, Target: p.id, Prompt: p.entry.Text})
	kit.Call(p.env.Lasting(), protocol.Do, in, func(result protocol.Result, err error) {
		p.adding = false
		if err != nil {
			p.env.Fail(err)
			return
		}
		p.env.Say(p.env.Error(result.Domain().Message))
		if p.entry.Text == in.Text {
			p.entry.SetText("")
		}
		p.fetch()
	})
}

// receivers are the other sessions on this one's machine that can take a queue.
func (p *page) receivers() (others []*session.Session) {
	_, host := session.SplitID(p.id)
	for i := range p.env.Status.Sessions {
		s := &p.env.Status.Sessions[i]
		if _, theirs := session.SplitID(s.ID); s.ID != p.id && theirs == host && slices.Contains(s.Can, session.OpQueue) {
			others = append(others, s)
		}
	}
	return others
}

func (p *page) offerMove() {
	const maxLabel = 60
	var items []*fyne.MenuItem
	for _, s := range p.receivers() {
		in := session.Intent{Op: session.OpMove, Target: p.id, To: s.ID}
		items = append(items, fyne.NewMenuItem(words.Shorten(words.Join(s.ID, s.Title), maxLabel), func() { p.env.Tell(in) }))
	}
	p.env.Menu(p.move, items...)
}
