//go:build e2e && linux

package e2e

import (
	"image"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
)

// Above the drawer, nothing in the window but the display has these colours.
const whitePixel, darkPixel = 0xffffff, 0x000000

func (d *desktop) deckWindow() window {
	d.T.Helper()
	return d.awaitWindow("--name", "^AgentDeck$")
}

// awaitFrame waits until the window's display is the Bridge's frame, pixel for
// pixel, and returns where it is.
func (d *desktop) awaitFrame() (display image.Rectangle) {
	d.T.Helper()
	w := d.deckWindow()
	d.activate(w)
	d.Wait("the window to show the Bridge's frame", func() bool {
		area := d.bounds(w)
		area.Max.Y = min(area.Max.Y, area.Min.Y+area.Dx()*2/5)
		frame, img := d.frame(), d.grab(area)
		display = extent(img, darkPixel).Union(extent(img, d.lit))
		return frame != screen.Frame{} && enlarges(img, display, &frame, d.lit)
	})
	return display
}

func enlarges(img *image.RGBA, display image.Rectangle, f *screen.Frame, lit int) bool {
	zoom := display.Dx() / screen.Width
	if zoom == 0 || display.Size() != image.Pt(screen.Width, screen.Height).Mul(zoom) {
		return false
	}
	for y := range display.Dy() {
		for x := range display.Dx() {
			want := darkPixel
			if f.Lit(x/zoom, y/zoom) {
				want = lit
			}
			if rgb(img.RGBAAt(display.Min.X+x, display.Min.Y+y)) != want {
				return false
			}
		}
	}
	return true
}

// pointAt brings the deck's window forward, and the pointer to a button.
func (d *desktop) pointAt(b deck.Button) {
	d.T.Helper()
	display := d.awaitFrame()
	// In display pixels from the display's corner.
	centres := map[deck.Button]image.Point{1: {155, 15}, 3: {188, 15}, 2: {155, 48}, 4: {188, 48}}
	at := display.Min.Add(centres[b].Mul(display.Dx() / screen.Width))
	d.xdotool("mousemove", at.X, at.Y)
}

func (d *desktop) click(b deck.Button) {
	d.T.Helper()
	d.pointAt(b)
	d.xdotool("click", 1)
}
