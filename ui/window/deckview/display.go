//go:build !darwin || cgo

package deckview

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/ui/paint"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// bezel is the width of the glass around the display's own pixels.
const bezel = 8

// display is the 128×64 picture, pixel for pixel. A click on its rail selects a session, and the wheel steps through them.
type display struct {
	widget.BaseWidget
	env    *kit.Env
	wheel  *wheel
	raster *canvas.Raster
	frame  screen.Frame
	color  string
	// pixel is the size at which one of the frame's pixels was last drawn.
	pixel   float32
	pointed string // the session whose shape the pointer is on
}

func newDisplay(env *kit.Env, presses *Presses) *display {
	d := &display{env: env, wheel: newWheel(env, presses), pixel: 1}
	d.raster = canvas.NewRaster(d.draw)
	d.raster.ScaleMode = canvas.ImageScalePixels
	d.ExtendBaseWidget(d)
	return d
}

func (d *display) CreateRenderer() fyne.WidgetRenderer {
	back := kit.NewBox(kit.ColorGlass, theme.ColorNameInputBorder, bezel)
	return &kit.Renderer{
		Parts: []fyne.CanvasObject{back, d.raster, d.wheel},
		Place: func(size fyne.Size) {
			back.Resize(size)
			d.wheel.Resize(size)
			kit.Put(d.raster, bezel/2, bezel/2, size.Width-bezel, size.Height-bezel)
		},
	}
}

// sizeAt returns the size that holds the picture at a zoom, which is rounded up to whole pixels of the monitor.
func (d *display) sizeAt(zoom int) fyne.Size {
	scale := d.env.Window.Canvas().Scale()
	pixel := ceil(float32(zoom)*scale) / scale
	return fyne.NewSize(ceil(screen.Width*pixel)+2*bezel, ceil(screen.Height*pixel)+2*bezel)
}

func ceil(v float32) float32 { return float32(math.Ceil(float64(v))) }

func (d *display) show(f screen.Frame, color string) {
	if f == d.frame && color == d.color {
		return
	}
	d.frame = f
	d.color = color
	d.raster.Refresh()
}

func (d *display) draw(width, _ int) image.Image {
	window := d.env.Window.Canvas()
	scale := window.Scale()
	at := kit.PositionOf(d.raster)
	size := d.raster.Size()
	density := max(1, float32(math.Round(float64(float32(width)/max(1, size.Width*scale)))))
	across := newAxis(at.X, size.Width, window.Size().Width, scale, density)
	down := newAxis(at.Y, size.Height, window.Size().Height, scale, density)
	img, zoom := enlarge(&d.frame, paint.RGB(litColors[d.color]), across, down)
	d.pixel = float32(zoom) / (scale * density)
	return img
}

func (d *display) sessionAt(at fyne.Position) *session.Session {
	if d.env.Status.Connect != "" { // a Bridge takes only presses
		return nil
	}
	x := (at.X-d.Size().Width/2)/d.pixel + screen.Width/2
	y := (at.Y-d.Size().Height/2)/d.pixel + screen.Height/2
	return d.env.Status.SessionAt(d.env.Language, image.Pt(int(x), min(int(y), screen.Height-1)), d.env.Now())
}

func (d *display) Tapped(e *fyne.PointEvent) {
	if s := d.sessionAt(e.Position); s != nil {
		d.env.TurnDeckTo(s.ID)
	}
}

func (d *display) MouseIn(e *desktop.MouseEvent) { d.MouseMoved(e) }

func (d *display) MouseMoved(e *desktop.MouseEvent) {
	s := d.sessionAt(e.Position)
	switch {
	case s == nil:
		d.MouseOut()
	case s.ID != d.pointed:
		d.pointed = s.ID
		d.env.ShowTip(d, words.Join(words.Title(s), words.Standing(d.env.Language, s)))
	}
}

func (d *display) MouseOut() {
	d.pointed = ""
	d.env.HideTip()
}

func (d *display) Cursor() desktop.Cursor {
	if d.pointed != "" {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}
