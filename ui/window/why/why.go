//go:build !darwin || cgo

// Package why is the window's page that says why a session is in its state, and why it lacks a control.
package why

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

const nameWidth = 190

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
		p := &page{env: env, id: id, state: kit.Column(6), controls: kit.Column(6)}
		p.content = env.Scroll(kit.Inset(kit.Column(14, p.state, p.controls), kit.Margin, 0))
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
		heading := p.env.Tr("Why it is shown as “{state}”", words.State(p.env.Language, x.Verdict.State))
		p.fill(p.state, heading, p.reason(x), p.sources(x.Claims), err)
	})
	kit.Call(p.env, protocol.Unavailable, p.id, func(refusals map[session.Op]message.Message, err error) {
		p.fill(p.controls, p.env.Tr("What AgentDeck cannot do with it now"), p.advice(refusals), p.refused(refusals), err)
	})
}

func (p *page) fill(part *fyne.Container, heading, text string, rows []fyne.CanvasObject, err error) {
	if err != nil {
		part.Objects = []fyne.CanvasObject{kit.NewWrapped(p.env.Error(err), kit.Body)}
	} else {
		part.Objects = []fyne.CanvasObject{kit.Clipped(heading, kit.Strong), kit.NewWrapped(text, kit.Muted)}
	}
	if rows != nil {
		part.Objects = append(part.Objects, kit.Rows(rows...))
	}
	p.content.Refresh()
}

func row(name, text string) fyne.CanvasObject {
	return kit.Fill(1, kit.Wide(nameWidth, kit.Clipped(name, kit.Body)), kit.NewWrapped(text, kit.Body))
}

func (p *page) reason(x protocol.Explanation) string {
	switch {
	case len(x.Claims) == 0:
		return p.env.Tr("Its process runs, but nothing tells of its state yet.")
	case x.Verdict.Source == session.Stall:
		return p.env.Tr("It seemed to be running, but has given no sign of that for 30 seconds.")
	case x.Verdict.Source != x.Claims[0].Source:
		return p.env.Tr("It shows a request now. That counts for more than any other sign.")
	}
	return p.env.Tr("AgentDeck goes by these signs, the most reliable first. It shows Done or Error only if one of them proves that.")
}

func (p *page) sources(claims []session.Claim) (rows []fyne.CanvasObject) {
	names := map[session.Source]string{
		session.Report:     p.env.Tr("What the agent reports"),
		session.Transcript: p.env.Tr("Its conversation's log"),
		session.OSC:        p.env.Tr("Its terminal's title"),
		session.Screen:     p.env.Tr("Its screen"),
	}
	for _, claim := range claims {
		rows = append(rows, row(cmp.Or(names[claim.Source], p.env.Tr("Its process")), words.Join(p.anyOf(claim.States), claim.Tool)))
	}
	return rows
}

// anyOf is as in "Idle, Done or Error".
func (p *page) anyOf(states session.StateSet) string {
	var names []string
	for state := range session.NeedsApproval + 1 {
		if states.Has(state) {
			names = append(names, words.State(p.env.Language, state))
		}
	}
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return p.env.Tr("{some} or {other}", strings.Join(names[:last], ", "), names[last])
}

func (p *page) refused(refusals map[session.Op]message.Message) (rows []fyne.CanvasObject) {
	plainer := map[message.Code]string{
		"no_screen":   p.env.Tr("AgentDeck cannot type into its terminal."),
		"not_running": p.env.Tr("It is not at work, so there is nothing to stop."),
		"unsupported": p.env.Tr("This kind of session does not offer it."),
	}
	for _, control := range []struct {
		op   session.Op
		name string
	}{
		{session.OpFocus, p.env.Tr("Go to it")},
		{session.OpContinue, p.env.Tr("Continue")},
		{session.OpInterrupt, p.env.Tr("Stop")},
		{session.OpQueue, p.env.Tr("Queue a prompt")},
		{session.OpClose, p.env.Tr("Close the agent")},
	} {
		if refusal, refused := refusals[control.op]; refused {
			rows = append(rows, row(control.name, cmp.Or(plainer[refusal.Code], p.env.Error(refusal))))
		}
	}
	return rows
}

func (p *page) advice(refusals map[session.Op]message.Message) string {
	if len(refusals) == 0 {
		return p.env.Tr("Nothing: it takes every control.")
	}
	for _, refusal := range refusals {
		if refusal.Code == "no_screen" {
			return p.env.Tr("To let AgentDeck type into it, start the agent with New or in tmux, or install the shell functions in Settings, under Integrations.")
		}
	}
	return ""
}
