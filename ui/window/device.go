//go:build cgo

package window

import (
	"image"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/ui/window/panel"
)

// device is the widget that fills the window. Only Fyne's thread touches it.
type device struct {
	widget.BaseWidget
	window  fyne.Window
	raster  *canvas.Raster
	scale   float32 // the scale that raster's size was fitted to
	zoom    int     // the size of a display pixel at a scale of 1
	look    panel.Look
	open    func(panel.Tab)
	fitted  time.Time
	picture panel.Picture
	frame   screen.Frame
	keys    *panel.Keys
	grabbed deck.Button // the button that the pointer holds down
}

var (
	_ fyne.Tappable     = (*device)(nil)
	_ desktop.Mouseable = (*device)(nil)
	_ desktop.Hoverable = (*device)(nil)
)

func newDevice(w fyne.Window, keys *panel.Keys, open func(panel.Tab)) *device {
	d := &device{window: w, keys: keys, open: open}
	d.raster = canvas.NewRaster(d.draw)
	d.raster.ScaleMode = canvas.ImageScalePixels
	d.ExtendBaseWidget(d)
	return d
}

func (d *device) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.raster) }

func (d *device) show(f screen.Frame) {
	if f != d.frame {
		d.frame = f
		d.raster.Refresh()
	}
}

func (d *device) restyle(zoom int, color string, open panel.Tab) {
	if zoom == d.zoom && color == d.look.Color && open == d.look.Open {
		return
	}
	resized := zoom != d.zoom || (open == panel.NoTab) != (d.look.Open == panel.NoTab)
	d.zoom = zoom
	d.look.Color = color
	d.look.Open = open
	if resized {
		d.fit()
	}
	d.raster.Refresh()
}

// foot is the height that the drawer takes.
func (d *device) foot() float32 {
	if d.look.Open == panel.NoTab {
		return 0
	}
	return drawerHeight
}

// draw returns an image as large as Fyne's viewport. Fyne rounds that up but
// asks for a size rounded to nearest, which would stretch the image by a pixel.
func (d *device) draw(w, _ int) image.Image {
	scale := d.window.Canvas().Scale()
	if scale != d.scale {
		fyne.Do(d.fit)
	}
	size := d.raster.Size()
	viewport := image.Pt(roundUp(size.Width*scale), roundUp(size.Height*scale))
	density := max(1, (w+viewport.X/2)/max(1, viewport.X)) // 2 on a Retina display
	d.look.Held = d.keys.Held()
	d.look.Foot = int(d.foot()*scale) * density
	return d.picture.Draw(viewport.Mul(density), &d.frame, d.look)
}

// fit sizes the window for its scale, which reads 1 until it shows and changes
// with the monitor. It sets a minimum, since Fyne can lose an early Resize.
func (d *device) fit() {
	d.scale = d.window.Canvas().Scale()
	pixel := float32(roundUp(float32(d.zoom)*d.scale)) / d.scale
	size := fyne.NewSize(panel.Width*pixel, panel.Height*pixel+d.foot())
	d.raster.SetMinSize(size)
	d.Refresh()
	d.window.SetFixedSize(false) // tells the desktop of the new minimum, without which it refuses to shrink
	d.window.Resize(size)
	d.fitted = time.Now()
}

// repaintAfterResize paints again for a while after a resize, since Fyne can paint before the desktop has carried it out.
func (d *device) repaintAfterResize() {
	if time.Since(d.fitted) < 5*time.Second {
		d.raster.Refresh()
	}
}

func roundUp(v float32) int { return int(math.Ceil(float64(v))) }

func (d *device) move(b deck.Button, m deck.Motion) {
	if d.keys.Move(b, m) {
		d.raster.Refresh()
	}
}

func (d *device) cancelAll() {
	d.keys.CancelAll()
	d.raster.Refresh()
}

func (d *device) pixel(at fyne.Position) image.Point {
	return image.Pt(d.window.Canvas().PixelCoordinateForPosition(at))
}

func (d *device) under(e *desktop.MouseEvent) deck.Button {
	return d.picture.ButtonAt(d.pixel(e.Position))
}

func (d *device) Tapped(e *fyne.PointEvent) {
	if tab := d.picture.TabAt(d.pixel(e.Position)); tab != panel.NoTab {
		d.open(tab)
	}
}

func (d *device) release(m deck.Motion) {
	d.move(d.grabbed, m)
	d.grabbed = 0
}

func (d *device) MouseDown(e *desktop.MouseEvent) {
	if e.Button == desktop.MouseButtonPrimary {
		d.grabbed = d.under(e)
		d.move(d.grabbed, deck.Down)
	}
}

func (d *device) MouseUp(e *desktop.MouseEvent) {
	if e.Button == desktop.MouseButtonPrimary {
		d.release(deck.Up)
	}
}

func (d *device) MouseMoved(e *desktop.MouseEvent) {
	if d.under(e) != d.grabbed {
		d.release(deck.Cancel)
	}
}

// MouseOut cancels, because a release outside the widget is never reported.
func (d *device) MouseOut() { d.release(deck.Cancel) }

func (d *device) MouseIn(*desktop.MouseEvent) {}
