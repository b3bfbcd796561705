//go:build !darwin || cgo

// Package welcome is the page that opens with the window the first time. It does what agentdeck setup does.
package welcome

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/pieces"
)

// Wanted reports whether the person has yet to see it. The demo opens on its agents, and has it in Settings.
func Wanted(env *kit.Env) bool {
	return !env.Status.Prefs.Welcomed && !env.Status.Demo && env.Status.Connect == ""
}

type page struct {
	env     *kit.Env
	content fyne.CanvasObject
	done    *kit.Button
}

// New builds the page, and notes that it has been shown.
func New(env *kit.Env) kit.Screen {
	if !env.Status.Prefs.Welcomed {
		env.Do(session.Prefer("welcomed", true), nil)
	}
	p := &page{env: env, done: env.Button(env.Tr("Get started"), "", func() { env.ShowTab(kit.Sessions) })}
	p.done.Kind = kit.Primary
	demo := env.Button(env.Tr("Try the demo"), env.Tr("Opens a second window with scripted agents."), func() {
		env.Do(session.Intent{Op: session.OpDemo}, func(r session.Result) { env.Say(env.Error(r.Message)) })
	})
	intro := env.Tr("AgentDeck watches your coding agents, tells you when one needs you, and takes you to its terminal. " +
		"Start agents as usual.\nThe black display above shows the most urgent agent, and the four keys beside it act on that one.")
	noTray := kit.NewWrapped("", kit.Body.In(theme.ColorNameWarning))
	kit.Call(env, local.CheckTray, protocol.None{}, func(_ protocol.None, err error) {
		if err != nil {
			noTray.SetText(env.Tr("Note: {cause}. Without a tray icon, start AgentDeck again to get this window back.", err))
		}
	})
	p.content = env.Scroll(kit.Inset(kit.Column(8,
		kit.NewWrapped(intro, kit.Body), noTray,
		kit.Across(pieces.TestNotification(env), demo),
		kit.Inset(kit.Clipped(env.Tr("Optional extras"), kit.Strong), 0, 2), pieces.Offer(env),
		kit.Inset(kit.Clipped(env.Tr("What AgentDeck sees of your agents already"), kit.Strong), 0, 2), pieces.CLIs(env),
	), kit.Margin, 3))
	return p
}

func (p *page) Content() fyne.CanvasObject { return p.content }

func (*page) Update() {}

func (*page) HasOwnExit() {}

func (p *page) Title() string { return p.env.Tr("Welcome to AgentDeck") }

func (p *page) Toolbar() fyne.CanvasObject { return p.done }

func (p *page) FirstFocus() fyne.Focusable { return p.done }

func (p *page) OtherKey(key *fyne.KeyEvent) { p.env.StepFocus(key) }
