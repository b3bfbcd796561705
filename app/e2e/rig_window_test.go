//go:build e2e && linux

package e2e

import (
	"image"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/ui/window/kit"
)

// The colours of the display's pixels.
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
		frame, img := d.frame(), d.grab(d.bounds(w))
		img = img.SubImage(extent(img, kit.Glass)).(*image.RGBA)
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
	// The keys are to the right of the display, 1 3 over 2 4.
	column, row := int(b-1)/2, int(b-1)%2
	room := d.bounds(d.deckWindow()).Intersect(image.Rect(display.Max.X, 0, screenWidth, screenHeight))
	d.xdotool("mousemove", room.Min.X+room.Dx()*(1+2*column)/4, display.Min.Y+display.Dy()*(1+2*row)/5)
}

// parkPointer takes it where no window is.
func (d *desktop) parkPointer() {
	d.T.Helper()
	d.xdotool("mousemove", 0, screenHeight-1)
}

func (d *desktop) click(b deck.Button) {
	d.T.Helper()
	d.pointAt(b)
	d.xdotool("click", 1)
	d.parkPointer()
}
