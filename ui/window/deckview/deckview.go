//go:build !darwin || cgo

// Package deckview is the top of the window: the deck's display, and its four keys with what each does in words.
package deckview

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const (
	gap = 8
	// legendHeight is that of the line below the display.
	legendHeight = kit.ButtonHeight - 4
	// keepMenuEvery is well within the time for which a menu waits.
	keepMenuEvery = 4 * time.Second
)

// View is the deck. Its display has the preferred size, or in a folded window, as much as there is room for.
type View struct {
	widget.BaseWidget
	env     *kit.Env
	display *display
	keys    [4]*key
	legend  *kit.Text
	hint    *kit.Text
	fold    *kit.Button

	fitted   fitting
	menuKept time.Time
}

// fitting is all that the view's layout depends on, but its size.
type fitting struct {
	display fyne.Size
	folded  bool
}

// New returns the deck.
func New(env *kit.Env, presses *Presses) *View {
	v := &View{env: env, display: newDisplay(env, presses), legend: kit.NewText("", kit.Small), hint: kit.NewText("", kit.Small)}
	for i := range v.keys {
		v.keys[i] = newKey(env, presses, deck.Button(i+1))
	}
	v.fold = env.Button("", "", v.ToggleFold)
	v.ExtendBaseWidget(v)
	return v
}

// ToggleFold folds the window to the deck alone, or unfolds it.
func (v *View) ToggleFold() { v.env.Do(session.Prefer("folded", !v.env.Status.Prefs.Folded), nil) }

// MoveKey works a key, as its digit does. It ignores any other button.
func (v *View) MoveKey(b deck.Button, m deck.Motion) {
	if b.Valid() {
		v.keys[b-1].move(m)
	}
}

// ShowFrame changes the picture alone.
func (v *View) ShowFrame(f screen.Frame) { v.display.show(f, v.env.Status.Prefs.Color) }

// Redraw must follow a change in the window's size, on which the display's pixels depend.
func (v *View) Redraw() { v.display.raster.Refresh() }

// Update follows the status, and reports whether the view now needs another size.
func (v *View) Update(folded bool) (resized bool) {
	status := &v.env.Status
	shown := status.Find(status.Selected)
	for i, caption := range status.Captions() {
		v.keys[i].setLegend(legendOf(v.env.Language, deck.Button(i+1), caption, shown))
	}
	v.legend.SetText(railLegend(v.env.Language, status, v.env.Now()))
	v.hint.SetText(hint(v.env.Language, status))
	v.keepMenu()
	next := fitting{display: v.display.sizeAt(status.Prefs.Scale), folded: folded}
	if next == v.fitted {
		return false
	}
	v.fitted = next
	v.labelFold()
	v.Refresh()
	return true
}

func (v *View) labelFold() {
	v.fold.Label = v.env.Tr("Compact")
	v.fold.Tip = v.env.Tr("Shows the deck alone ({shortcut})", kit.ShortcutName(fyne.KeyD))
	if v.fitted.folded {
		v.fold.Label = v.env.Tr("Expand")
		v.fold.Tip = v.env.Tr("Shows the sessions again ({shortcut})", kit.ShortcutName(fyne.KeyD))
	}
}

// keepMenu stops a menu from timing out while the pointer is in the window.
func (v *View) keepMenu() {
	now := v.env.Now()
	if !v.env.Status.InMenu() || now.Sub(v.menuKept) < keepMenuEvery {
		return
	}
	if _, inside := v.env.Pointer(); inside {
		v.menuKept = now
		kit.Call(v.env, protocol.KeepMenu, protocol.None{}, func(protocol.None, error) {}) // at worst the menu closes
	}
}

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	parts := []fyne.CanvasObject{v.display, v.keys[0], v.keys[1], v.keys[2], v.keys[3], v.legend, v.hint, v.fold}
	return &kit.Renderer{Parts: parts, Place: v.place, Least: func() fyne.Size {
		const keysHeight = 2*keyHeight + 2*gap + kit.ButtonHeight
		return fyne.NewSize(v.fitted.display.Width+besideDisplay, max(v.fitted.display.Height+legendHeight, keysHeight))
	}}
}

// besideDisplay is the least width of all but the display.
const besideDisplay = kit.Margin + 2*keyWidth + gap + 24

// place puts the keys 1 3 over 2 4, as on the board.
func (v *View) place(size fyne.Size) {
	width := v.fitted.display.Width
	height := size.Height - legendHeight
	if v.fitted.folded {
		width = max(width, min(2*(height-bezel), size.Width-besideDisplay))
	}
	kit.Put(v.display, 0, 0, width, height)
	kit.Put(v.legend, 2, height, width, legendHeight)
	left := width + kit.Margin
	foot := size.Height - kit.ButtonHeight
	keySize := fyne.NewSize(float32(int(size.Width-left-gap)/2), float32(int(foot-gap-gap/2)/2))
	for i, k := range v.keys {
		column, row := float32(i/2), float32(i%2)
		kit.Put(k, left+column*(keySize.Width+gap), row*(keySize.Height+gap), keySize.Width, keySize.Height)
	}
	foldWidth := v.fold.MinSize().Width
	kit.Put(v.hint, left+2, foot+4, size.Width-left-foldWidth-4, kit.ButtonHeight-4)
	kit.Put(v.fold, size.Width-foldWidth, foot+4, foldWidth, kit.ButtonHeight-4)
}
