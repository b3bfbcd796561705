//go:build !darwin || cgo

package frame

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentdeck/core/deck"
	"agentdeck/ui/window/kit"
)

func (f *Frame) takeKeys() {
	window := f.env.Window.Canvas()
	window.SetOnTypedKey(f.TypedKey)
	if keys, ok := window.(desktop.Canvas); ok {
		keys.SetOnKeyDown(f.KeyDown)
		keys.SetOnKeyUp(f.KeyUp)
	}
	for key, act := range map[fyne.KeyName]func(){
		fyne.Key1: func() { f.ShowTab(kit.Sessions) },
		fyne.Key2: func() { f.ShowTab(kit.Today) },
		fyne.Key3: func() { f.ShowTab(kit.Settings) },
		fyne.KeyN: f.OpenNew,
		fyne.KeyR: f.OpenResume,
		fyne.KeyF: f.search,
		fyne.KeyD: func() { f.deck.ToggleFold() },
		fyne.KeyW: f.env.Window.Close,
	} {
		window.AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, func(fyne.Shortcut) { act() })
	}
}

func (f *Frame) search() {
	if _, ok := f.screen.(kit.Searchable); !ok {
		f.ShowTab(kit.Sessions)
	}
	if screen, ok := f.screen.(kit.Searchable); ok {
		f.env.Window.Canvas().Focus(screen.SearchField())
	}
}

// KeyDown implements [kit.WindowKeys]. A digit works the deck's key, unless a menu or a dialog is open.
func (f *Frame) KeyDown(key *fyne.KeyEvent) {
	if f.env.Window.Canvas().Overlays().Top() != nil || isModified() {
		return
	}
	f.deck.MoveKey(buttonOf(key), deck.Down)
}

// KeyUp implements [kit.WindowKeys].
func (f *Frame) KeyUp(key *fyne.KeyEvent) { f.deck.MoveKey(buttonOf(key), deck.Up) }

// ReleaseKeys lets go of the deck's keys with no effect, as when the window loses the keyboard.
func (f *Frame) ReleaseKeys() {
	for b := deck.Button(1); b.Valid(); b++ {
		f.deck.MoveKey(b, deck.Cancel)
	}
}

// TypedKey implements [kit.WindowKeys]. Esc closes whatever is topmost.
func (f *Frame) TypedKey(key *fyne.KeyEvent) {
	if key.Name != fyne.KeyEscape {
		f.offerKey(key)
		return
	}
	if f.closePopup() {
		return
	}
	f.toast.dismiss()
	if f.page != nil {
		f.Back()
		return
	}
	f.env.Window.Canvas().Unfocus()
}

// offerKey gives the screen a key that no control has used.
func (f *Frame) offerKey(key *fyne.KeyEvent) {
	screen, ok := f.screen.(kit.WithKeys)
	if ok && f.env.Window.Canvas().Overlays().Top() == nil {
		screen.OtherKey(key)
	}
}

// closePopup closes the topmost menu or dialog, and reports whether there was one.
func (f *Frame) closePopup() bool {
	popups := f.env.Window.Canvas().Overlays()
	top := popups.Top()
	if top == nil {
		return false
	}
	top.Hide()
	popups.Remove(top)
	return true
}

// isModified ignores Shift, which some layouts need for a digit.
func isModified() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&^fyne.KeyModifierShift != 0
}

// buttonOf returns the button that a key works, which is invalid for most keys.
func buttonOf(key *fyne.KeyEvent) deck.Button {
	if len(key.Name) != 1 {
		return 0
	}
	return deck.Button(key.Name[0]) - '0'
}
