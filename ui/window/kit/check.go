//go:build !darwin || cgo

package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// CheckIndent is where a [Check]'s label starts.
const CheckIndent = 26

// Check is a check box that shows only what [Check.SetOn] says, so that it never shows a change which failed.
type Check struct {
	widget.BaseWidget
	Keyboard

	env         *Env
	label       string
	change      func(on bool)
	on, focused bool
}

// Check returns a check box that is off. A click calls change with the opposite of what it shows.
func (e *Env) Check(label string, change func(on bool)) *Check {
	c := &Check{Keyboard: e.Keyboard(), env: e, label: label, change: change}
	c.ExtendBaseWidget(c)
	return c
}

// SetOn repaints only if that changes it.
func (c *Check) SetOn(on bool) {
	if on != c.on {
		c.on = on
		c.Refresh()
	}
}

// Tapped implements [fyne.Tappable].
func (c *Check) Tapped(*fyne.PointEvent) { c.change(!c.on) }

// TypedKey implements [fyne.Focusable].
func (c *Check) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeySpace || IsEnter(key) {
		c.Tapped(nil)
		return
	}
	c.Keyboard.TypedKey(key)
}

// FocusGained implements [fyne.Focusable].
func (c *Check) FocusGained() {
	c.focused = true
	c.Refresh()
	c.env.Reveal(c)
}

// FocusLost implements [fyne.Focusable].
func (c *Check) FocusLost() {
	c.focused = false
	c.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (c *Check) CreateRenderer() fyne.WidgetRenderer {
	const side, height = 18, 24
	box := NewBox("", "", 4)
	ring := &canvas.Rectangle{CornerRadius: 7, StrokeWidth: 2}
	tick := canvas.NewImageFromResource(theme.NewColoredResource(theme.ConfirmIcon(), theme.ColorNameForegroundOnPrimary))
	label := NewText(c.label, Body)
	r := &Renderer{Parts: []fyne.CanvasObject{ring, box, tick, label}}
	r.Style = func() {
		ring.Hidden = !c.focused
		ring.StrokeColor = colorOf(theme.ColorNamePrimary)
		tick.Hidden = !c.on
		if c.on {
			box.SetColors(theme.ColorNamePrimary, "")
		} else {
			box.SetColors(theme.ColorNameInputBackground, theme.ColorNameDisabled)
		}
	}
	r.Place = func(size fyne.Size) {
		top := (size.Height - side) / 2
		Put(ring, -3, top-3, side+6, side+6)
		Put(box, 0, top, side, side)
		Put(tick, 1, top+1, side-2, side-2)
		Put(label, CheckIndent, 0, size.Width-CheckIndent, size.Height)
	}
	r.Least = func() fyne.Size { return fyne.NewSize(CheckIndent+label.MinSize().Width+8, height) }
	return r.Styled()
}
