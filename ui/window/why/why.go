//go:build !darwin || cgo

// Package why is the window's page that says why a session is in its state, and why it lacks a control.
package why

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

type page struct {
	env             *kit.Env
	id              string
	shown           standing
	content         fyne.CanvasObject
	state, controls *fyne.Container
}

// standing is what the page is fetched again for.
type standing struct {
	state    session.State
	source   session.Source
	controls int
}

// Page returns the page for a session.
func Page(id string) kit.NewScreen {
	return func(env *kit.Env) kit.Screen {
		p := &page{env: env, id: id, state: container.NewVBox(), controls: container.NewVBox()}
		p.content = env.Scroll(kit.Inset(kit.Column(8, kit.Card(p.state), kit.Card(p.controls)), kit.Margin, 0))
		p.fetch()
		return p
	}
}

func (p *page) Content() fyne.CanvasObject { return p.content }

func (p *page) Title() string {
	if s := p.env.Status.Find(p.id); s != nil {
		return words.Join(words.Title(s), s.ID)
	}
	return p.id
}

func (p *page) standing() standing {
	s := p.env.Status.Find(p.id)
	if s == nil {
		return standing{}
	}
	return standing{state: s.State, source: s.Source, controls: len(s.Can)}
}

func (p *page) Update() {
	if p.standing() != p.shown {
		p.fetch()
	}
}

func (p *page) fetch() {
	p.shown = p.standing()
	kit.Call(p.env, protocol.Explain, p.id, func(x protocol.Explanation, err error) {
		p.fill(p.state, p.env.Tr("Why this state"), p.stateLines(x), err)
	})
	kit.Call(p.env, protocol.Unavailable, p.id, func(refusals map[session.Op]message.Message, err error) {
		p.fill(p.controls, p.env.Tr("What it cannot do now"), p.controlLines(refusals), err)
	})
}

func (p *page) fill(card *fyne.Container, heading string, lines []string, err error) {
	if err != nil {
		lines = []string{p.env.Error(err)}
	}
	card.Objects = []fyne.CanvasObject{kit.Inset(kit.NewText(heading, kit.Strong), theme.InnerPadding(), 2), kit.Paragraph(strings.Join(lines, "\n"))}
	p.content.Refresh()
}

// stateLines quote the rules' own reasons, which are English.
func (p *page) stateLines(x protocol.Explanation) []string {
	l := p.env.Language
	lines := []string{l.Tr("{state}: {reason}.", words.State(l, x.Verdict.State), x.Verdict.Reason)}
	for _, claim := range x.Claims {
		var states []string
		for state := range session.NeedsApproval + 1 {
			if claim.States.Has(state) {
				states = append(states, words.State(l, state))
			}
		}
		lines = append(lines, "• "+words.Join(l.Tr("{source} says: {states}", p.sourceName(claim.Source), strings.Join(states, " / ")), claim.Tool, claim.Why))
	}
	return lines
}

func (p *page) sourceName(source session.Source) string {
	return cmp.Or(map[session.Source]string{
		session.Report:     p.env.Tr("Its own report"),
		session.Transcript: p.env.Tr("Its transcript"),
		session.OSC:        p.env.Tr("Its terminal's title"),
		session.Screen:     p.env.Tr("Its screen"),
		session.Stall:      p.env.Tr("Its silence"),
	}[source], p.env.Tr("Its process"))
}

func (p *page) controlLines(refusals map[session.Op]message.Message) (lines []string) {
	lacksScreen := false
	for _, control := range []struct {
		op   session.Op
		name string
	}{
		{session.OpFocus, p.env.Tr("Go to it")},
		{session.OpContinue, p.env.Tr("Continue")},
		{session.OpInterrupt, p.env.Tr("Stop")},
		{session.OpQueue, p.env.Tr("Queue a prompt")},
		{session.OpClose, p.env.Tr("Close")},
	} {
		if refusal, refused := refusals[control.op]; refused {
			lines = append(lines, "• "+p.env.Tr("{control}: {reason}", control.name, p.env.Error(refusal)))
			lacksScreen = lacksScreen || refusal.Code == "no_screen"
		}
	}
	switch {
	case lacksScreen:
		return append(lines, "", p.env.Tr("To get these, start the agent with New, in tmux, or with agentdeck run before its command."))
	case len(lines) == 0:
		return []string{p.env.Tr("Nothing: it takes every control.")}
	}
	return lines
}
