//go:build !darwin || cgo

package settings

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"agentdeck/core/prefs"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const labelWidth = 130

// pane is the section that is shown. Its controls show only what is in force, and never what was merely asked for.
type pane struct {
	*kit.Env
	screen *screen
	scroll *container.Scroll
	// followers bring its controls up to date.
	followers []func()
}

func (p *pane) update() {
	for _, follow := range p.followers {
		follow()
	}
}

func (p *pane) withPrefs(show func(prefs.Prefs)) {
	p.followers = append(p.followers, func() { show(p.Status.Prefs) })
}

func (p *pane) withConfig(show func(*local.Config)) {
	p.followers = append(p.followers, func() {
		if p.screen.config != nil {
			show(p.screen.config)
		}
	})
}

// prefer returns what chooses a value for a preference.
func prefer[V any](p *pane, key string) func(V) {
	return func(value V) { p.Do(session.Prefer(key, value), nil) }
}

// prefCheck is a check box for a preference.
func (p *pane) prefCheck(label, key string, on func(prefs.Prefs) bool) *kit.Check {
	check := p.Check(label, prefer[bool](p, key))
	p.withPrefs(func(inForce prefs.Prefs) { check.SetOn(on(inForce)) })
	return check
}

// configCheck is a check box for a key of the config, with a note below. It stays off while that waits for approval.
func (p *pane) configCheck(label, note, key string, on func(*local.Config) bool) fyne.CanvasObject {
	check := p.Check(label, func(on bool) { p.edit(local.Edit{Key: key, Switch: &on}, key, p.failUnlessNil) })
	p.withConfig(func(c *local.Config) { check.SetOn(on(c) && waitingFor(c, key) == nil) })
	return noted(check, note)
}

func noted(check *kit.Check, note string) fyne.CanvasObject {
	if note == "" {
		return kit.Across(check)
	}
	return kit.Column(0, kit.Across(check), container.New(layout.NewCustomPaddedLayout(0, 0, kit.CheckIndent, 0), kit.NewWrapped(note, kit.Small)))
}

func (p *pane) failUnlessNil(err error) {
	if err != nil {
		p.Fail(err)
	}
}

// edit changes the config, even if the pane is left. If key then waits for approval, the person is asked at once.
func (p *pane) edit(e local.Edit, key string, done func(error)) {
	kit.Call(p.Lasting(), local.EditConfig, e, func(c local.Config, err error) {
		done(err)
		if err != nil {
			return
		}
		p.screen.setConfig(c)
		if changes := waitingFor(&c, key); changes != nil && !p.Left() {
			p.askApproval(changes)
		}
	})
}

// waitingFor returns the change of a key, if that waits for approval.
func waitingFor(c *local.Config, key string) []protocol.ConfigChange {
	i := slices.IndexFunc(c.Waiting, func(change protocol.ConfigChange) bool { return change.Key == key })
	if i < 0 {
		return nil
	}
	return c.Waiting[i : i+1]
}

// openFile has the system open the config, the rules' folder or the log.
func (p *pane) openFile(what local.Remedy) {
	kit.Call(p.Env, local.Locate, what, func(path string, err error) {
		if err == nil {
			err = fyne.CurrentApp().OpenURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
		}
		p.failUnlessNil(err)
	})
}

func heading(text string) fyne.CanvasObject { return kit.Inset(kit.Clipped(text, kit.Strong), 0, 2) }

func explanation(text string) fyne.CanvasObject { return kit.NewWrapped(text, kit.Muted) }

func field(label string, controls ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Field(labelWidth, label, kit.Across(controls...))
}
