//go:build !darwin || cgo

package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// ButtonHeight is the least height of a button.
const ButtonHeight = 28

// Kind is how much a button stands out.
type Kind int

// The kinds.
const (
	Plain Kind = iota
	Primary
	Danger
	// Quiet has no face until it is pointed at or selected.
	Quiet
)

// Button has a tooltip, shows the keyboard's focus, and takes Enter as well as Space. Other keys go on to the window.
// After a change to a field of a button that is shown, call Refresh.
type Button struct {
	widget.DisableableWidget
	Keyboard
	Label, Tip string
	Icon       fyne.Resource
	Kind       Kind
	// Selected marks the tab or the choice in force.
	Selected bool
	// Leading puts the label at the left.
	Leading  bool
	OnTapped func()

	env              *Env
	hovered, focused bool
	iconLast         bool
}

// Button returns a plain button. Its tip, which may be empty, says what the label has no room for.
func (e *Env) Button(label, tip string, tapped func()) *Button {
	b := &Button{Keyboard: e.Keyboard(), Label: label, Tip: tip, OnTapped: tapped, env: e}
	b.ExtendBaseWidget(b)
	return b
}

// IconButton returns a quiet button with no label.
func (e *Env) IconButton(icon fyne.Resource, tip string, tapped func()) *Button {
	b := e.Button("", tip, tapped)
	b.Icon = icon
	b.Kind = Quiet
	return b
}

// OpensMenu puts an arrow after the label.
func (b *Button) OpensMenu() {
	b.Icon = theme.MenuDropDownIcon()
	b.iconLast = true
}

// SetLabel repaints only if that changes it.
func (b *Button) SetLabel(label string) {
	if label != b.Label {
		b.Label = label
		b.Refresh()
	}
}

// SetSelected repaints only if that changes it.
func (b *Button) SetSelected(selected bool) {
	if selected != b.Selected {
		b.Selected = selected
		b.Refresh()
	}
}

// SetEnabled repaints only if that changes it.
func (b *Button) SetEnabled(enabled bool) {
	switch {
	case enabled != b.Disabled():
	case enabled:
		b.Enable()
	default:
		b.Disable()
	}
}

// Tapped implements [fyne.Tappable].
func (b *Button) Tapped(*fyne.PointEvent) {
	if b.Disabled() || b.OnTapped == nil {
		return
	}
	b.env.HideTip()
	b.OnTapped()
}

// TypedKey implements [fyne.Focusable].
func (b *Button) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeySpace || IsEnter(key) {
		b.Tapped(nil)
		return
	}
	b.Keyboard.TypedKey(key)
}

// FocusGained implements [fyne.Focusable].
func (b *Button) FocusGained() {
	b.focused = true
	b.Refresh()
	b.env.Reveal(b)
	if b.Label == "" {
		b.env.ShowTip(b, b.Tip)
	}
}

// FocusLost implements [fyne.Focusable].
func (b *Button) FocusLost() {
	b.focused = false
	b.Refresh()
	b.env.HideTip()
}

// MouseIn implements [desktop.Hoverable].
func (b *Button) MouseIn(*desktop.MouseEvent) {
	b.hovered = true
	b.Refresh()
	b.env.ShowTip(b, b.Tip)
}

// MouseMoved implements [desktop.Hoverable].
func (*Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (b *Button) MouseOut() {
	b.hovered = false
	b.Refresh()
	b.env.HideTip()
}

type buttonColors struct{ face, border, ink fyne.ThemeColorName }

func (b *Button) colors() buttonColors {
	switch {
	case b.Disabled() && b.Kind == Quiet:
		return buttonColors{ink: theme.ColorNameDisabled}
	case b.Disabled():
		return buttonColors{face: theme.ColorNameDisabledButton, border: theme.ColorNameSeparator, ink: theme.ColorNameDisabled}
	case b.Selected:
		return buttonColors{face: theme.ColorNameSelection, ink: theme.ColorNamePrimary}
	case b.Kind == Primary:
		return buttonColors{face: theme.ColorNamePrimary, ink: theme.ColorNameForegroundOnPrimary}
	case b.Kind == Danger:
		return buttonColors{face: theme.ColorNameError, ink: theme.ColorNameForegroundOnError}
	case b.Kind == Quiet:
		return buttonColors{ink: theme.ColorNameForeground}
	}
	return buttonColors{face: theme.ColorNameButton, border: theme.ColorNameInputBorder, ink: theme.ColorNameForeground}
}

// The room beside a button's label, and between that and its icon.
const buttonPadding, iconGap = 10, 4

// iconWidth includes the gap before the label.
func (b *Button) iconWidth() float32 {
	switch {
	case b.Icon == nil:
		return 0
	case b.Label == "":
		return theme.IconInlineSize()
	}
	return theme.IconInlineSize() + iconGap
}

// CreateRenderer implements [fyne.Widget].
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	face := NewBox("", "", theme.InputRadiusSize())
	shade := NewBox(theme.ColorNameHover, "", theme.InputRadiusSize())
	ring := &canvas.Rectangle{CornerRadius: theme.InputRadiusSize() + 2, StrokeWidth: 2}
	icon := new(canvas.Image)
	label := NewText("", Body)
	r := &Renderer{Parts: []fyne.CanvasObject{ring, face, shade, icon, label}}
	r.Style = func() {
		colors := b.colors()
		face.SetColors(colors.face, colors.border)
		shade.Hidden = !b.hovered || b.Disabled()
		ring.Hidden = !b.focused
		ring.StrokeColor = colorOf(theme.ColorNamePrimary)
		label.Set(b.Label, Body.In(colors.ink))
		icon.Hidden = b.Icon == nil
		if b.Icon != nil {
			icon.Resource = theme.NewColoredResource(b.Icon, colors.ink)
		}
	}
	r.Place = func(size fyne.Size) {
		face.Resize(size)
		shade.Resize(size)
		Put(ring, -2, -2, size.Width+4, size.Height+4)
		labelWidth := max(0, min(Body.Measure(b.Label).Width, size.Width-b.iconWidth()-buttonPadding))
		left := (size.Width - labelWidth - b.iconWidth()) / 2
		if b.Leading {
			left = buttonPadding
		}
		Put(icon, left, (size.Height-theme.IconInlineSize())/2, theme.IconInlineSize(), theme.IconInlineSize())
		Put(label, left+b.iconWidth(), 0, labelWidth, size.Height)
		if b.iconLast {
			label.Move(fyne.NewPos(left, 0))
			icon.Move(icon.Position().AddXY(labelWidth+iconGap, 0))
		}
	}
	r.Least = func() fyne.Size {
		if b.Label == "" {
			return fyne.NewSquareSize(ButtonHeight)
		}
		return fyne.NewSize(Body.Measure(b.Label).Width+b.iconWidth()+2*buttonPadding, ButtonHeight)
	}
	return r.Styled()
}
