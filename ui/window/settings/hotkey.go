//go:build !darwin || cgo

package settings

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/prefs"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

func (p *pane) hotkey() fyne.CanvasObject {
	choose := prefer[string](p, "hotkey")
	inForce := kit.NewText("", kit.Strong)
	note := kit.NewWrapped("", kit.Small)
	change := p.Button(p.Tr("Change…"), "", func() { p.recordHotkey(choose) })
	off := p.Button(p.Tr("Turn off"), "", func() { choose(prefs.Off) })
	p.withPrefs(func(now prefs.Prefs) {
		off.SetEnabled(now.Hotkey != prefs.Off)
		if now.Hotkey == prefs.Off {
			inForce.SetText(p.Tr("Off"))
		} else {
			inForce.SetText(words.Hotkey(now.Hotkey))
		}
		if p.Status.HotkeyProblem != "" {
			note.Set(words.HotkeyProblem(p.Language, p.Status.HotkeyProblem), kit.Small.In(theme.ColorNameError))
			return
		}
		note.Set(p.Tr("From any program, it goes to the agent that most needs you."), kit.Small)
	})
	return kit.Field(labelWidth, p.Tr("Hotkey"), kit.Column(2, kit.Across(inForce, change, off), note))
}

func (p *pane) recordHotkey(choose func(string)) {
	r := &recorder{env: p.Env, held: map[string]bool{}, text: kit.NewWrapped(p.Tr("Waiting for keys…"), kit.Strong)}
	r.ExtendBaseWidget(r)
	closeDialog := p.Confirm(kit.Confirmation{
		Title: p.Tr("Press the new hotkey"), Text: p.Tr("Hold Ctrl, Alt or Super, and press a letter, a digit or Space. F1 to F12 also work alone."),
		Body: r, Focus: r,
	})
	r.recorded = func(chord string) {
		closeDialog()
		choose(chord)
	}
}

// modifiers are the keys that a chord names, in its own words.
var modifiers = map[fyne.KeyName]string{
	desktop.KeyControlLeft: "ctrl", desktop.KeyControlRight: "ctrl", desktop.KeyAltLeft: "alt", desktop.KeyAltRight: "alt",
	desktop.KeyShiftLeft: "shift", desktop.KeyShiftRight: "shift", desktop.KeySuperLeft: "super", desktop.KeySuperRight: "super",
}

// recorder takes the next chord that is pressed.
type recorder struct {
	widget.BaseWidget
	env      *kit.Env
	text     *kit.Wrapped
	held     map[string]bool
	recorded func(chord string)
}

// CreateRenderer implements [fyne.Widget].
func (r *recorder) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Rows(r.text))
}

// KeyDown implements [desktop.Keyable].
func (r *recorder) KeyDown(key *fyne.KeyEvent) {
	if name, ok := modifiers[key.Name]; ok {
		r.held[name] = true
		return
	}
	if key.Name == fyne.KeyEscape || key.Name == fyne.KeyTab {
		return
	}
	var keys []string
	for _, name := range []string{"ctrl", "alt", "shift", "super"} {
		if r.held[name] {
			keys = append(keys, name)
		}
	}
	keys = append(keys, strings.ToLower(string(key.Name)))
	chord := strings.Join(keys, "+")
	if _, err := prefs.ParseChord(chord); err != nil {
		r.text.Set(r.env.Error(err), kit.Body.In(theme.ColorNameError))
		return
	}
	r.env.Post(func() { r.recorded(chord) }) // after this key's shortcut, which must not reach the window
}

// KeyUp implements [desktop.Keyable].
func (r *recorder) KeyUp(key *fyne.KeyEvent) { delete(r.held, modifiers[key.Name]) }

// TypedKey implements [fyne.Focusable].
func (r *recorder) TypedKey(key *fyne.KeyEvent) { r.env.Keyboard().TypedKey(key) }

// TypedShortcut implements [fyne.Shortcutable], so that a chord such as Ctrl+W does not act as it is recorded.
func (*recorder) TypedShortcut(fyne.Shortcut) {}

// TypedRune implements [fyne.Focusable].
func (*recorder) TypedRune(rune) {}

// FocusGained implements [fyne.Focusable].
func (*recorder) FocusGained() {}

// FocusLost implements [fyne.Focusable].
func (r *recorder) FocusLost() { clear(r.held) }
