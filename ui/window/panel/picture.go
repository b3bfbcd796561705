// Package panel is the window's front panel apart from any toolkit: its
// picture, and the state of its keys.
package panel

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/ui/paint"
)

// The panel is measured in pixels of the display.
const (
	Width  = 226
	Height = 94

	displayX, displayY = 12, 12
	keysX, keysY       = 153, 13
	keySize, keyPitch  = 28, 33
	tabsY, tabHeight   = 82, 8
)

const (
	darkColour = 0x000000
	caseColour = 0x262a31
)

// litColours has a colour for each that can be preferred.
var litColours = map[string]uint32{"white": 0xffffff, "blue": 0x7fd4ff, "amber": 0xffc046, "green": 0x5dff8f}

// Tab is a small button under the keys, which folds something out.
type Tab int

// The tabs.
const (
	NoTab Tab = iota
	List
	Menu
)

// Look is all that changes in the picture, but the frame.
type Look struct {
	Held  Held
	Color string
	Open  Tab
	// Foot is how many pixels at the bottom the panel leaves free.
	Foot int
}

// Picture draws the panel. Its zero value is ready to use.
type Picture struct {
	canvas paint.Canvas
	zoom   int
	look   Look
}

// Draw returns an image of exactly the given size, with the panel centred in it
// at the greatest whole zoom that fits. The next call reuses the image.
func (p *Picture) Draw(size image.Point, f *screen.Frame, look Look) *image.RGBA {
	if p.canvas.Image == nil || p.canvas.Image.Rect.Max != size || look != p.look {
		room := size.Sub(image.Pt(0, look.Foot))
		p.zoom = max(1, min(room.X/Width, room.Y/Height))
		p.look = look
		p.canvas = paint.Canvas{
			Image:  image.NewRGBA(image.Rectangle{Max: size}),
			Origin: room.Sub(image.Pt(Width, Height).Mul(p.zoom)).Div(2),
			Scale:  float64(p.zoom),
		}
		p.drawCase()
	}
	p.drawDisplay(f)
	return p.canvas.Image
}

// ButtonAt returns the button under a pixel of the last image, or 0.
func (p *Picture) ButtonAt(at image.Point) deck.Button {
	for b := deck.Button(1); b.Valid(); b++ {
		if at.In(p.pixels(keyBounds(b))) {
			return b
		}
	}
	return 0
}

// TabAt returns the tab under a pixel of the last image.
func (p *Picture) TabAt(at image.Point) Tab {
	for _, tab := range []Tab{List, Menu} {
		if at.In(p.pixels(tabBounds(tab).Inset(-2))) {
			return tab
		}
	}
	return NoTab
}

func tabBounds(tab Tab) image.Rectangle {
	return image.Rect(0, 0, keySize, tabHeight).Add(image.Pt(keysX+int(tab-List)*keyPitch, tabsY))
}

// keyBounds places the keys 1 3 over 2 4.
func keyBounds(b deck.Button) image.Rectangle {
	column, row := int(b-1)/2, int(b-1)%2
	return image.Rect(0, 0, keySize, keySize).Add(image.Pt(keysX+column*keyPitch, keysY+row*keyPitch))
}

func (p *Picture) pixels(r image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: r.Min.Mul(p.zoom), Max: r.Max.Mul(p.zoom)}.Add(p.canvas.Origin)
}

func (p *Picture) fill(r image.Rectangle, ink color.Color) {
	draw.Draw(p.canvas.Image, r, image.NewUniform(ink), image.Point{}, draw.Src)
}

func (p *Picture) drawDisplay(f *screen.Frame) {
	display := image.Rect(displayX, displayY, displayX+screen.Width, displayY+screen.Height)
	p.fill(p.pixels(display), paint.RGB(darkColour))
	lit := image.NewUniform(paint.RGB(litColours[p.look.Color]))
	for y := range screen.Height {
		for x := range screen.Width {
			if f.Lit(x, y) {
				dot := p.pixels(image.Rect(x, y, x+1, y+1).Add(display.Min))
				draw.Draw(p.canvas.Image, dot, lit, image.Point{}, draw.Src)
			}
		}
	}
}

func (p *Picture) drawCase() {
	c := p.canvas
	p.fill(c.Image.Rect, paint.RGB(caseColour))
	c.Fill(paint.Rounded(1.5, 1.5, Width-3, Height-3, 7), paint.RGB(0x454b56))
	c.Fill(paint.Rounded(1.5, 2.1, Width-3, Height-3, 7), paint.RGB(0x1a1d22))
	c.Fill(paint.Rounded(1.8, 2.1, Width-3.6, Height-3.8, 6.7), paint.RGB(0x30353e))
	p.drawRecess(displayX-4, screen.Width+8, 0x030405)
	p.drawRecess(keysX-4, keyPitch+keySize+8, 0x1a1d22)
	c.Label("A G E N T D E C K", paint.Point{X: displayX + screen.Width/2, Y: 86}, 4, paint.RGB(0x8a93a3))
	for b := deck.Button(1); b.Valid(); b++ {
		p.drawKey(b)
	}
	p.drawTab(List, "LIST")
	p.drawTab(Menu, "MENU")
}

func (p *Picture) drawTab(tab Tab, label string) {
	at := tabBounds(tab).Min
	x, y := float64(at.X), float64(at.Y)
	face := paint.RGB(0x454b56)
	ink := paint.RGB(0xdde1e8)
	if p.look.Open == tab {
		face = paint.RGB(0x8fb8e8)
		ink = paint.RGB(0x16181d)
	}
	p.canvas.Fill(paint.Rounded(x, y, keySize, tabHeight, tabHeight/2), face)
	p.canvas.Label(label, paint.Point{X: x + keySize/2, Y: y + tabHeight/2}, 5, ink)
}

func (p *Picture) drawRecess(x, width float64, floor uint32) {
	const y, height = displayY - 4, screen.Height + 8
	p.canvas.Fill(paint.Rounded(x, y+0.6, width, height, 4), paint.RGB(0x454b56))
	p.canvas.Fill(paint.Rounded(x, y, width, height, 4), paint.RGB(floor))
}

// drawKey draws a keycap, which sinks and lights while it is held.
func (p *Picture) drawKey(b deck.Button) {
	const travel = 2
	at := keyBounds(b).Min
	x, y := float64(at.X), float64(at.Y)
	side := paint.RGB(0x8d95a3)
	top := paint.RGB(0xdde1e8)
	sunk := 0.0
	if p.look.Held[b] {
		side = paint.RGB(0xb87a10)
		top = paint.RGB(0xffb020)
		sunk = travel
	}
	p.canvas.Fill(paint.Rounded(x, y+sunk, keySize, keySize+1-sunk, 4.5), side)
	p.canvas.Fill(paint.Rounded(x+1, y+sunk+0.5, keySize-2, keySize-3, 3.8), top)
	p.canvas.Label(strconv.Itoa(int(b)), paint.Point{X: x + keySize/2, Y: y + sunk + keySize/2 - 1}, 11, paint.RGB(0x30353e))
}
