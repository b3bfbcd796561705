//go:build !darwin || cgo

package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// WindowKeys takes the keys that mean the same all over the window.
type WindowKeys interface {
	KeyDown(*fyne.KeyEvent)
	KeyUp(*fyne.KeyEvent)
	TypedKey(*fyne.KeyEvent)
}

// Keyboard passes keys on to the window, which Fyne gives none while a control has the focus.
// A control that embeds it leaves Esc and the deck's digits working.
type Keyboard struct {
	WindowKeys
	canvas fyne.Canvas
}

// Keyboard returns the window's.
func (e *Env) Keyboard() Keyboard { return Keyboard{WindowKeys: e.keys, canvas: e.Window.Canvas()} }

// TypedRune is a part of [fyne.Focusable].
func (Keyboard) TypedRune(rune) {}

// IsEnter reports whether a key is either of the two.
func IsEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }

// Entry is a field for text. Tab, Esc and the window's shortcuts lead out of it.
type Entry struct {
	widget.Entry
	// OnKey, if set, is offered each key first, and reports whether it has used it.
	OnKey func(*fyne.KeyEvent) bool

	env    *Env
	window Keyboard
}

// Entry returns a field of one line.
func (e *Env) Entry() *Entry {
	entry := &Entry{env: e, window: e.Keyboard()}
	entry.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	entry.ExtendBaseWidget(entry)
	return entry
}

// MultiLineEntry returns a field whose text wraps. Enter starts a line, and Ctrl+Enter submits.
func (e *Env) MultiLineEntry() *Entry {
	entry := e.Entry()
	entry.MultiLine = true
	entry.Wrapping = fyne.TextWrapWord
	return entry
}

// FocusGained implements [fyne.Focusable].
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	e.env.Reveal(e)
}

// AcceptsTab implements [fyne.Tabbable].
func (*Entry) AcceptsTab() bool { return false }

// TypedKey implements [fyne.Focusable].
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	switch {
	case e.OnKey != nil && e.OnKey(key):
	case key.Name == fyne.KeyEscape:
		e.window.TypedKey(key)
	default:
		e.Entry.TypedKey(key)
	}
}

// TypedShortcut implements [fyne.Shortcutable].
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	custom, isCustom := shortcut.(*desktop.CustomShortcut)
	if isCustom && IsEnter(&fyne.KeyEvent{Name: custom.KeyName}) && e.OnSubmitted != nil {
		e.OnSubmitted(e.Text)
		return
	}
	e.Entry.TypedShortcut(shortcut)
	if window, ok := e.window.canvas.(fyne.Shortcutable); ok && isCustom {
		window.TypedShortcut(shortcut)
	}
}

// ShortcutName spells the window's shortcut for a key, as in "Ctrl+N".
func ShortcutName(key fyne.KeyName) string {
	if fyne.KeyModifierShortcutDefault == fyne.KeyModifierSuper {
		return "Cmd+" + string(key)
	}
	return "Ctrl+" + string(key)
}
