//go:build e2e && linux

package e2e

import (
	"image"
	"image/color"
	"path/filepath"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"agentdeck/ui/window/kit"
	_ "agentdeck/ui/window/mutelog" // this program also plays the agents, whose screens Fyne must not write on
)

// The tests find a control as a person does: by reading its label off the screen, at a scale of 1.

// imprint is the look of a text in one of the window's styles, in any colours: where it has ink, and where it surely has none.
type imprint struct {
	size       image.Point
	ink, paper []image.Point
}

// printsOf draws a text as the window would, with room around it, so that "Resume" is not found in "Resume…".
func (d *desktop) printsOf(text string) (prints []imprint) {
	const margin = 3
	d.T.Setenv("XDG_CACHE_HOME", filepath.Join(d.Root, "cache")) // where Fyne indexes the system's fonts
	if _, ready := fyne.CurrentApp().Settings().Theme().(kit.Theme); !ready {
		test.NewApp().Settings().SetTheme(kit.Theme{})
	}
	boldSmall, mono := kit.Small, kit.Small
	boldSmall.Bold = true
	mono.Mono = true
	for _, style := range []kit.Style{kit.Body, kit.Strong, kit.Small, boldSmall, mono, kit.Heading} {
		line := &canvas.Text{Text: text, Color: color.White, TextSize: kit.Theme{}.Size(style.Size)}
		line.TextStyle = fyne.TextStyle{Bold: style.Bold, Monospace: style.Mono}
		size := style.Measure(text)
		kit.Put(line, margin, 0, size.Width, size.Height)
		page := software.NewTransparentCanvas()
		page.SetPadded(false)
		page.SetContent(&fyne.Container{Objects: []fyne.CanvasObject{line}})
		page.Resize(size.AddWidthHeight(2*margin, 0))
		prints = append(prints, printOf(page.Capture()))
	}
	return prints
}

func printOf(img image.Image) imprint {
	var inked image.Rectangle
	coverage := func(x, y int) uint32 {
		_, _, _, alpha := img.At(x, y).RGBA()
		return alpha >> 8
	}
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if coverage(x, y) > 0 {
				inked = inked.Union(image.Rect(0, y, img.Bounds().Dx(), y+1))
			}
		}
	}
	p := imprint{size: inked.Size()}
	for y := range inked.Dy() {
		for x := range inked.Dx() {
			switch c := coverage(x, inked.Min.Y+y); {
			case c == 0:
				p.paper = append(p.paper, image.Pt(x, y))
			case c > 0xa0:
				p.ink = append(p.ink, image.Pt(x, y))
			}
		}
	}
	return p
}

// isAt takes the paper's colour from the corner.
func (p imprint) isAt(img *image.RGBA, corner image.Point) bool {
	paper := int(img.RGBAAt(corner.X, corner.Y).G)
	contrast := func(at image.Point) int {
		differs := int(img.RGBAAt(corner.X+at.X, corner.Y+at.Y).G) - paper
		return max(differs, -differs)
	}
	for _, at := range p.ink {
		if contrast(at) < 30 {
			return false
		}
	}
	for _, at := range p.paper {
		if contrast(at) > 20 {
			return false
		}
	}
	return true
}

// sightings returns the middle of each imprint of a text in a picture, from the top.
func sightings(img *image.RGBA, prints []imprint) (found []image.Point) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for _, p := range prints {
			for x := img.Rect.Min.X; x < img.Rect.Max.X-p.size.X && y < img.Rect.Max.Y-p.size.Y; x++ {
				if at := image.Pt(x, y); p.isAt(img, at) {
					found = append(found, at.Add(p.size.Div(2)))
				}
			}
		}
	}
	return found
}

// belowDeck is the part of the window that has the screens.
func (d *desktop) belowDeck() *image.RGBA {
	d.T.Helper()
	img := d.grab(d.bounds(d.deckWindow()))
	area := img.Rect
	area.Min.Y = max(area.Min.Y, extent(img, kit.Glass).Max.Y)
	return img.SubImage(area).(*image.RGBA)
}

// read waits until the window shows a text below its deck, twice running in the same place, and returns the topmost.
func (d *desktop) read(text string) image.Point {
	d.T.Helper()
	return d.readWhere(text, func(image.Point) bool { return true })
}

// readBeside is [desktop.read] for a text in the same row as a place.
func (d *desktop) readBeside(text string, row image.Point) image.Point {
	d.T.Helper()
	return d.readWhere(text, func(at image.Point) bool { return max(at.Y-row.Y, row.Y-at.Y) < 20 })
}

func (d *desktop) readWhere(text string, fits func(image.Point) bool) (at image.Point) {
	d.T.Helper()
	prints := d.printsOf(text)
	d.Wait("the window to show "+strconv.Quote(text), func() bool {
		for _, found := range sightings(d.belowDeck(), prints) {
			if fits(found) {
				steady := found == at
				at = found
				return steady
			}
		}
		return false
	})
	return at
}

// shows reports whether the window shows a text below its deck now.
func (d *desktop) shows(text string) bool {
	d.T.Helper()
	return len(sightings(d.belowDeck(), d.printsOf(text))) > 0
}

// awaitGone waits until the window no longer shows a text below its deck.
func (d *desktop) awaitGone(text string) {
	d.T.Helper()
	d.Wait("the window to drop "+strconv.Quote(text), func() bool { return !d.shows(text) })
}

// clickAt leaves the window afterwards, so that nothing stays lit, held in place or covered by a tooltip.
func (d *desktop) clickAt(at image.Point) {
	d.T.Helper()
	d.xdotool("mousemove", at.X, at.Y, "click", 1)
	d.parkPointer()
}

func (d *desktop) clickOn(text string) {
	d.T.Helper()
	d.clickAt(d.read(text))
}

// openMenuOf clicks the dots at the end of a session's row.
func (d *desktop) openMenuOf(title string) {
	d.T.Helper()
	d.clickDots(d.read(title).Y + 10)
}

func (d *desktop) clickDots(y int) {
	d.T.Helper()
	d.clickAt(image.Pt(d.bounds(d.deckWindow()).Max.X-36, y))
}
