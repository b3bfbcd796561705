//go:build !darwin || cgo

package settings

import (
	"fmt"
	"strconv"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/history"
	"agentdeck/core/prefs"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/welcome"
)

func (p *pane) general() []fyne.CanvasObject {
	behaviour := []fyne.CanvasObject{
		field(p.Tr("Language"), p.language()),
		p.hotkey(),
		kit.Across(p.prefCheck(p.Tr("Keep the window on top"), "on_top", func(now prefs.Prefs) bool { return now.OnTop })),
	}
	if !p.Status.Demo {
		behaviour = append(behaviour,
			kit.Across(p.prefCheck(p.Tr("Start at login"), "start_at_login", func(now prefs.Prefs) bool { return now.StartAtLogin })),
			kit.Across(p.prefCheck(p.Tr("Keep the computer awake while agents run"), "keep_awake", func(now prefs.Prefs) bool { return now.KeepAwake })))
	}
	return []fyne.CanvasObject{
		kit.Rows(behaviour...),
		heading(p.Tr("The display above")),
		kit.Rows(
			field(p.Tr("Size"), p.scale()),
			field(p.Tr("Colour"), p.colour()),
			p.configCheck(p.Tr("Let it blink, and scroll long titles"), "", local.KeyMotion, func(c *local.Config) bool { return c.Motion })),
		heading(p.Tr("More")),
		kit.Rows(p.continueText(), field(p.Tr("Keep history for"), p.keepHistory()), p.configFile()),
	}
}

func (p *pane) language() fyne.CanvasObject {
	// Each language is named in its own words, so that one who cannot read the present one finds it.
	options := []kit.Option{{Value: prefs.Auto, Label: p.Tr("As the system")}, {Value: "en", Label: "English"}, {Value: "zh", Label: "中文"}}
	choice := p.Segments(options, prefer[string](p, "language"))
	p.withPrefs(func(now prefs.Prefs) { choice.Show(now.Language) })
	return choice.Object
}

func (p *pane) scale() fyne.CanvasObject {
	var options []kit.Option
	for scale := prefs.MinScale; scale <= prefs.MaxScale; scale++ {
		options = append(options, kit.Option{Value: strconv.Itoa(scale), Label: fmt.Sprint(scale, "×")})
	}
	choice := p.Segments(options, func(value string) {
		scale, _ := strconv.Atoi(value) // it is one of the options
		prefer[int](p, "scale")(scale)
	})
	p.withPrefs(func(now prefs.Prefs) { choice.Show(strconv.Itoa(now.Scale)) })
	return choice.Object
}

func (p *pane) colour() fyne.CanvasObject {
	choice := p.Segments([]kit.Option{
		{Value: "white", Label: p.Tr("White")}, {Value: "blue", Label: p.Tr("Blue")},
		{Value: "amber", Label: p.Tr("Amber")}, {Value: "green", Label: p.Tr("Green")},
	}, prefer[string](p, "color"))
	p.withPrefs(func(now prefs.Prefs) { choice.Show(now.Color) })
	return choice.Object
}

func (p *pane) continueText() fyne.CanvasObject {
	text := kit.Clipped("", kit.Body)
	inForce := ""
	p.withConfig(func(c *local.Config) {
		inForce = c.Continue
		text.SetText("“" + session.PrintablePath(c.Continue) + "”")
	})
	change := p.Button(p.Tr("Change…"), "", func() {
		entry := p.Entry()
		entry.SetText(inForce)
		p.Confirm(kit.Confirmation{
			Title: p.Tr("Continue sends"), Text: p.Tr("The prompt that an agent gets when you press Continue."), Field: entry, Action: p.Tr("Save"),
			OnConfirm: func() {
				if _, err := session.CleanPrompt(entry.Text); err != nil {
					p.Fail(err)
					return
				}
				p.edit(local.Edit{Key: local.KeyContinue, Text: entry.Text}, "", p.failUnlessNil)
			},
		})
	})
	return kit.Field(labelWidth, p.Tr("Continue sends"), kit.Fill(0, text, change))
}

func (p *pane) keepHistory() fyne.CanvasObject {
	const day = 24 * time.Hour
	options := []kit.Option{{Value: "0d", Label: p.Tr("Keep none")}}
	for _, days := range []int{14, 30, 90, 365} {
		options = append(options, kit.Option{Value: fmt.Sprint(days, "d"), Label: p.Tr("{count} days", days)})
	}
	var inForce time.Duration
	choice := p.Dropdown(func() []kit.Option { return options }, func(value string) {
		save := func() { p.edit(local.Edit{Key: local.KeyKeepHistory, Text: value}, "", p.failUnlessNil) }
		if length, _ := history.ParseLength(value); length >= inForce {
			save()
			return
		}
		p.Confirm(kit.Confirmation{
			Title: p.Tr("Delete the older history?"), Text: p.Tr("What is older than the new limit is deleted, and cannot be brought back."),
			Action: p.Tr("Delete"), Dangerous: true, OnConfirm: save,
		})
	})
	p.withConfig(func(c *local.Config) {
		inForce = c.KeepHistory
		if inForce%day != 0 {
			choice.Show(inForce.String())
			return
		}
		choice.Show(fmt.Sprint(int(inForce/day), "d"))
	})
	return choice.Object
}

func (p *pane) configFile() fyne.CanvasObject {
	reset := p.Button(p.Tr("Reset these preferences"), p.Tr("Drops the preferences that were chosen here or in the tray, in favour of the config file's"), func() {
		p.Do(session.Intent{Op: session.OpResetPrefs}, nil)
	})
	p.withPrefs(func(now prefs.Prefs) { reset.SetEnabled(len(now.Overridden) > 0) })
	return kit.Across(
		p.Button(p.Tr("Open the config file"), p.Tr("It has every setting, each with a comment"), func() { p.openFile(local.OpenConfig) }),
		reset,
		p.Button(p.Tr("Show the welcome page"), "", func() { p.Open(welcome.New) }))
}
