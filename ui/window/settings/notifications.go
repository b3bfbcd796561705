//go:build !darwin || cgo

package settings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/prefs"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/pieces"
	"agentdeck/ui/words"
)

func (p *pane) notifications() []fyne.CanvasObject {
	sound := p.prefCheck(p.Tr("Play a sound"), "sound", func(now prefs.Prefs) bool { return now.Sound })
	return []fyne.CanvasObject{
		heading(p.Tr("Notify me")),
		kit.Rows(
			kit.Field(labelWidth, p.Tr("When an agent"), p.kinds()),
			field(p.Tr("Quiet hours"), p.quietHours()),
			p.pause(),
			kit.Fill(0, kit.Across(sound), pieces.TestNotification(p.Env))),
		heading(p.Tr("On your phone")),
		explanation(p.Tr("If an agent still waits after a minute, AgentDeck can push that to the ntfy app or to a webhook. A push holds no conversation text.")),
		p.pushTargets(),
		kit.Across(p.Button(p.Tr("Add a push target…"), "", p.addPush)),
	}
}

func (p *pane) kinds() fyne.CanvasObject {
	labels := map[string]string{
		"needs_approval": p.Tr("Needs approval"), "needs_input": p.Tr("Needs input"), "error": p.Tr("Fails"),
		"done": p.Tr("Is done"), prefs.Quiet: p.Tr("Seems to be stuck"),
	}
	grid := container.NewGridWithColumns(2)
	for _, kind := range prefs.Kinds() {
		check := p.Check(labels[kind], func(on bool) {
			chosen := slices.DeleteFunc(prefs.Kinds(), func(other string) bool {
				if other == kind {
					return !on
				}
				return !slices.Contains(p.Status.Prefs.Notify, other)
			})
			prefer[[]string](p, "notify")(chosen)
		})
		p.withPrefs(func(now prefs.Prefs) { check.SetOn(slices.Contains(now.Notify, kind)) })
		grid.Add(kit.Across(check))
	}
	return kit.Inset(grid, 0, 2)
}

func (p *pane) quietHours() fyne.CanvasObject {
	const other = "other"
	choose := prefer[string](p, "quiet_hours")
	options := []kit.Option{
		{Value: prefs.Off, Label: p.Tr("Off")}, {Value: "22:00-08:00", Label: "22:00-08:00"}, {Value: "18:00-09:00", Label: "18:00-09:00"},
		{Value: other, Label: p.Tr("Other hours…")},
	}
	choice := p.Dropdown(func() []kit.Option { return options }, func(value string) {
		if value != other {
			choose(value)
			return
		}
		entry := p.Entry()
		entry.SetPlaceHolder("23:00-07:30")
		p.Confirm(kit.Confirmation{
			Title: p.Tr("Quiet hours"), Text: p.Tr("Nothing notifies in these hours. What still waits is told when they end."), Field: entry,
			Action: p.Tr("Save"), OnConfirm: func() { choose(cmp.Or(strings.TrimSpace(entry.Text), prefs.Off)) },
		})
	})
	p.withPrefs(func(now prefs.Prefs) { choice.Show(cmp.Or(now.QuietHours, prefs.Off)) })
	return choice.Object
}

func (p *pane) pause() fyne.CanvasObject {
	button := func(label string, in session.Intent) *kit.Button {
		in.Op = session.OpPause
		return p.Button(label, "", func() { p.Do(in, nil) })
	}
	offers := kit.Across(
		button(words.Elapsed(p.Language, 15*time.Minute), session.Intent{Duration: 15 * time.Minute}),
		button(words.Elapsed(p.Language, time.Hour), session.Intent{Duration: time.Hour}),
		button(p.Tr("Until tomorrow"), session.Intent{UntilTomorrow: true}))
	until := kit.NewText("", kit.Strong)
	paused := kit.Across(until, button(p.Tr("End the pause"), session.Intent{}))
	p.withPrefs(func(now prefs.Prefs) {
		until.SetText(p.Tr("Until {time}", words.Clock(p.Language, now.PausedUntil, p.Now())))
		kit.SetVisible(offers, now.PausedUntil.IsZero())
		kit.SetVisible(paused, !now.PausedUntil.IsZero())
	})
	return field(p.Tr("Pause notifications"), offers, paused)
}

func (p *pane) pushTargets() fyne.CanvasObject {
	return p.targets(targetKind{
		table:  "push.",
		of:     func(c *local.Config) []local.Target { return c.Push },
		remove: func(name string) local.Edit { return local.Edit{RemovePush: name} },
		more: func(name string) fyne.CanvasObject {
			return p.Button(p.Tr("Send a test"), "", func() {
				p.Say(p.Tr("Sending…"))
				kit.Call(p.Env, local.TestPush, name, func(_ protocol.None, err error) {
					if err != nil {
						p.Fail(err)
						return
					}
					p.Say(p.Tr("A test was sent to {name}", name))
				})
			})
		},
	})
}

func (p *pane) addPush() {
	form := p.newTargetForm("phone", "https://ntfy.sh/a-topic-nobody-guesses")
	kind := "ntfy"
	var kinds *kit.Choice
	kinds = p.Segments([]kit.Option{{Value: "ntfy", Label: "ntfy"}, {Value: "webhook", Label: "Webhook"}}, func(value string) {
		kind = value
		kinds.Show(value)
	})
	kinds.Show(kind)
	token := p.Entry()
	token.Password = true
	token.SetPlaceHolder(p.Tr("Only if the server needs one"))
	form.ask(p.Tr("Add a push target"), p.Tr("For ntfy, make up a topic that nobody could guess, and subscribe to it in the app."), "push.",
		func(t local.Target) local.Edit {
			t.Kind = kind
			t.Token = strings.TrimSpace(token.Text)
			return local.Edit{AddPush: &t}
		},
		kit.Field(formLabelWidth, p.Tr("Kind"), kinds.Object), kit.Field(formLabelWidth, p.Tr("Token"), token))
}
