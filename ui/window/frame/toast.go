//go:build !darwin || cgo

package frame

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const (
	// sayFor is how long a result is shown.
	sayFor = 4 * time.Second
	// maxToast bounds a message, which may quote another program.
	maxToast      = 400
	maxToastWidth = 560
	toastPadding  = 6
)

// toast is a message over the foot of the screen, so that nothing moves for it.
type toast struct {
	widget.BaseWidget
	env    *kit.Env
	back   *kit.Box
	sign   *widget.Icon
	text   *widget.Label
	close  *kit.Button
	serial int // counts the messages, so that one's timer cannot take the next away
}

func newToast(env *kit.Env) *toast {
	t := &toast{env: env, back: kit.NewBox("", "", 8), sign: widget.NewIcon(nil), text: kit.Paragraph("")}
	t.close = env.IconButton(theme.CancelIcon(), env.Tr("Dismiss"), t.dismiss)
	t.ExtendBaseWidget(t)
	t.Hide()
	return t
}

// show leaves a failure up until it is dismissed or replaced.
func (t *toast) show(text string, failed bool) {
	if text == "" {
		return
	}
	t.serial++
	t.text.SetText(session.Printable(text, maxToast))
	t.Show()
	if failed {
		t.back.SetColors(theme.ColorNameOverlayBackground, theme.ColorNameError)
		t.sign.SetResource(theme.NewErrorThemedResource(theme.ErrorIcon()))
		return
	}
	t.back.SetColors(theme.ColorNameOverlayBackground, theme.ColorNameInputBorder)
	t.sign.SetResource(theme.NewSuccessThemedResource(theme.ConfirmIcon()))
	serial := t.serial
	t.env.After(sayFor, func() {
		if serial == t.serial {
			t.dismiss()
		}
	})
}

func (t *toast) dismiss() {
	if t.env.Window.Canvas().Focused() == t.close {
		t.env.Window.Canvas().Unfocus()
	}
	kit.SetVisible(t, false)
}

// Tapped keeps a click from reaching what the message covers.
func (t *toast) Tapped(*fyne.PointEvent) { t.dismiss() }

// beside is the width of all but the text.
const beside = 2*toastPadding + 2*kit.ButtonHeight

func (t *toast) sizeWithin(width float32) fyne.Size {
	line := kit.Body.Measure(t.text.Text).Width + 2*theme.InnerPadding() + 2
	textWidth := max(kit.ButtonHeight, min(line, min(width, maxToastWidth)-beside))
	t.text.Resize(fyne.NewSize(textWidth, t.text.MinSize().Height)) // its height is known only once it has wrapped
	return fyne.NewSize(textWidth+beside, t.text.MinSize().Height+2*toastPadding)
}

func (t *toast) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Renderer{Parts: []fyne.CanvasObject{t.back, t.sign, t.text, t.close}, Place: func(size fyne.Size) {
		const side = kit.ButtonHeight
		middle := (size.Height - side) / 2
		t.back.Resize(size)
		kit.Put(t.sign, toastPadding+6, middle+5, side-10, side-10)
		kit.Put(t.text, toastPadding+side, toastPadding, size.Width-beside, size.Height-2*toastPadding)
		kit.Put(t.close, size.Width-toastPadding-side, middle, side, side)
	}}
}
