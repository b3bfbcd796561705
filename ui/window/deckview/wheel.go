//go:build !darwin || cgo

package deckview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/deck"
	"agentdeck/ui/window/kit"
)

// notch is how far one click of a wheel scrolls. A touchpad gets there in many steps.
const notch = 10

// wheel lies over the display, and draws nothing. It is apart from that, since Fyne clips whatever takes the wheel.
type wheel struct {
	widget.BaseWidget
	env      *kit.Env
	presses  *Presses
	scrolled float32
}

func newWheel(env *kit.Env, presses *Presses) *wheel {
	w := &wheel{env: env, presses: presses}
	w.ExtendBaseWidget(w)
	return w
}

func (*wheel) CreateRenderer() fyne.WidgetRenderer { return &kit.Renderer{Place: func(fyne.Size) {}} }

// Scrolled presses 1 or 2, on the pages where those only step.
func (w *wheel) Scrolled(e *fyne.ScrollEvent) {
	w.scrolled += e.Scrolled.DY
	if w.scrolled > -notch && w.scrolled < notch {
		return
	}
	button := deck.Button(2)
	if w.scrolled > 0 {
		button = 1
	}
	w.scrolled = 0
	if first := w.env.Status.Captions()[0].Tap; first == deck.KeyPrevious || first == deck.KeyPreviousAlert {
		w.presses.Tap(button)
	}
}
