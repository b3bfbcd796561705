//go:build !darwin || cgo

package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	// TipDelay is how long the pointer rests on something before its tooltip shows.
	TipDelay    = 500 * time.Millisecond
	maxTipWidth = 340
)

// tooltips are drawn in a layer of the window's content, since one of Fyne's overlays would take the mouse.
type tooltips struct {
	layer *fyne.Container
	// serial counts the requests, so that only the latest is shown.
	serial int
}

func newTooltips() *tooltips { return &tooltips{layer: container.NewWithoutLayout()} }

// TipLayer is for the frame, which lays it over all else.
func (e *Env) TipLayer() fyne.CanvasObject { return e.tips.layer }

// ShowTip shows text beside an object in a moment, unless [Env.HideTip] comes first.
func (e *Env) ShowTip(object fyne.CanvasObject, text string) {
	e.HideTip()
	if text == "" {
		return
	}
	serial := e.tips.serial
	e.After(TipDelay, func() {
		if serial == e.tips.serial {
			e.tips.show(object, text)
		}
	})
}

// HideTip takes away the tooltip that is shown, or about to be.
func (e *Env) HideTip() {
	e.tips.serial++
	if len(e.tips.layer.Objects) > 0 {
		e.tips.layer.RemoveAll()
		e.tips.layer.Refresh()
	}
}

func (t *tooltips) show(object fyne.CanvasObject, text string) {
	const gap = 5
	room := t.layer.Size()
	width := min(maxTipWidth, widget.NewLabel(text).MinSize().Width+1)
	label := Paragraph(text)
	label.Resize(fyne.NewSize(width, label.MinSize().Height)) // its height is known only once it has wrapped
	height := label.MinSize().Height
	at := PositionOf(object)
	x := max(gap, min(at.X+(object.Size().Width-width)/2, room.Width-width-gap))
	y := at.Y + object.Size().Height + gap
	if y+height > room.Height {
		y = max(0, at.Y-height-gap)
	}
	tip := container.NewStack(NewBox(theme.ColorNameOverlayBackground, theme.ColorNameInputBorder, 6), label)
	Put(tip, x, y, width, height)
	t.layer.Add(tip)
	t.layer.Refresh()
}

// Tipped gives a tooltip to an object that does not heed the pointer itself.
type Tipped struct {
	widget.BaseWidget
	Tip string

	env    *Env
	object fyne.CanvasObject
}

// Tip returns the object with a tooltip.
func (e *Env) Tip(object fyne.CanvasObject, text string) *Tipped {
	t := &Tipped{Tip: text, env: e, object: object}
	t.ExtendBaseWidget(t)
	return t
}

// CreateRenderer implements [fyne.Widget].
func (t *Tipped) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.object) }

// MouseIn implements [desktop.Hoverable].
func (t *Tipped) MouseIn(*desktop.MouseEvent) { t.env.ShowTip(t, t.Tip) }

// MouseMoved implements [desktop.Hoverable].
func (*Tipped) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (t *Tipped) MouseOut() { t.env.HideTip() }
