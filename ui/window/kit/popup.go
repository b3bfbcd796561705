//go:build !darwin || cgo

package kit

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

const confirmationWidth, wideConfirmationWidth = 420, 560

// Menu opens a menu below an object, flush with its right edge.
func (e *Env) Menu(under fyne.CanvasObject, items ...*fyne.MenuItem) {
	e.MenuAt(PositionOf(under).Add(under.Size()), items...)
}

// MenuAt opens a menu with its top right corner at a place in the window.
func (e *Env) MenuAt(corner fyne.Position, items ...*fyne.MenuItem) {
	e.HideTip()
	menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), e.Window.Canvas())
	menu.Resize(menu.MinSize().AddWidthHeight(2*Margin, 0)) // or else the longest label touches the edge
	menu.ShowAtPosition(fyne.NewPos(max(0, corner.X-menu.Size().Width), corner.Y))
}

// MenuBelow is [Env.Menu], flush with the object's left edge.
func (e *Env) MenuBelow(object fyne.CanvasObject, items ...*fyne.MenuItem) {
	e.HideTip()
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), e.Window.Canvas(), PositionOf(object).AddXY(0, object.Size().Height))
}

// Confirmation is a question that must be answered before anything else is done.
type Confirmation struct {
	Title, Text string
	// Field, if set, is shown below the text and gets the keyboard. Otherwise Cancel does.
	Field *Entry
	// Body, if set, is shown below the text too. Focus is the control in it that gets the keyboard, if any.
	Body  fyne.CanvasObject
	Focus fyne.Focusable
	// Scroll, if set, is a part of the body that the arrows scroll.
	Scroll *container.Scroll
	// MustRead keeps the action disabled until that has been scrolled to its end.
	MustRead bool
	// Action labels the button that calls OnConfirm. Without it, there is only Close.
	Action    string
	Dangerous bool
	OnConfirm func()
	// Decline labels the button that does nothing, if not Cancel. Other, if set, is a third button, at the left.
	Decline string
	Other   *Button
}

// Confirm asks a question over the window. Esc cancels it, and so does the function that it returns.
func (e *Env) Confirm(c Confirmation) (dismiss func()) {
	e.HideTip()
	var popup *widget.PopUp
	cancel := e.Button(cmp.Or(c.Decline, e.Tr("Cancel")), "", func() { popup.Hide() })
	confirm := e.Button(c.Action, "", func() {
		popup.Hide()
		c.OnConfirm()
	})
	if c.Scroll != nil {
		cancel.WindowKeys = scrollKeys{WindowKeys: cancel.WindowKeys, scroll: c.Scroll}
		confirm.WindowKeys = cancel.WindowKeys
	}
	confirm.Kind = Primary
	if c.Dangerous {
		confirm.Kind = Danger
	}
	if c.Action == "" {
		cancel.Label = e.Tr("Close")
		confirm.Hide()
	}
	title := NewText(c.Title, Heading)
	title.Shrinks = true
	body := container.NewVBox(Inset(title, 6, 2), Inset(NewWrapped(c.Text, Body), 6, 2))
	var focus fyne.Focusable = cancel
	width := float32(confirmationWidth)
	if c.Body != nil {
		body.Add(Inset(c.Body, 6, 2))
		width = wideConfirmationWidth
	}
	if c.Focus != nil {
		focus = c.Focus
	}
	if c.Field != nil {
		c.Field.OnSubmitted = func(string) { confirm.Tapped(nil) }
		body.Add(Inset(c.Field, 6, 0))
		focus = c.Field
	}
	unread := Clipped("", Small.Trailing())
	buttons := Fill(0, unread, cancel, confirm)
	if c.Other != nil {
		buttons = Fill(1, c.Other, unread, cancel, confirm)
	}
	body.Add(Inset(buttons, 6, 6))
	popup = widget.NewModalPopUp(Inset(body, 6, 4), e.Window.Canvas())
	popup.Show()
	popup.Resize(fyne.NewSize(width, 0))
	popup.Resize(fyne.NewSize(width, popup.MinSize().Height)) // which is known only once the text has wrapped
	e.Window.Canvas().Focus(focus)
	if c.MustRead {
		e.enableAtEnd(confirm, c.Scroll, unread)
	}
	return popup.Hide
}

// enableAtEnd has a note ask for scrolling, until the end has been in view.
func (e *Env) enableAtEnd(b *Button, s *container.Scroll, note *Text) {
	look := func() {
		if s.Offset.Y+s.Size().Height >= s.Content.MinSize().Height-ButtonHeight/4 {
			b.SetEnabled(true)
			note.SetText("")
		}
	}
	b.SetEnabled(false)
	note.SetText(e.Tr("Scroll to the end first"))
	s.OnScrolled = func(fyne.Position) { look() }
	look()
	e.Post(look) // in case its text has yet to wrap
}
