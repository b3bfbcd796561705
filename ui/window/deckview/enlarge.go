//go:build !darwin || cgo

package deckview

import (
	"image"
	"image/color"
	"math"

	"agentdeck/core/screen"
	"agentdeck/ui/paint"
	"agentdeck/ui/window/kit"
)

// litColors has a colour for each that can be preferred.
var litColors = map[string]uint32{"white": 0xffffff, "blue": 0x7fd4ff, "amber": 0xffc046, "green": 0x5dff8f}

// axis is where a texture lies along the window's width or height, in the monitor's pixels.
type axis struct {
	first, length int
	// stretch is just over 1 where the window's size in pixels is not whole: Fyne then rounds it up, and stretches all to fit.
	stretch float64
}

// newAxis rounds as Fyne's painter does. Its density is 2 on a Retina display, and otherwise 1.
func newAxis(start, length, window, scale, density float32) axis {
	first := int(math.Round(float64(start * scale * density)))
	last := int(math.Round(float64((start + length) * scale * density)))
	a := axis{first: first, length: last - first, stretch: 1}
	if window > 0 {
		a.stretch = math.Ceil(float64(window*scale)) / (float64(window) * float64(scale))
	}
	return a
}

// cells says which of count pixels of the display each texel shows, or -1 for the margin around them.
// A stretched axis gets two texels to a pixel, so that none has to serve two.
func (a axis) cells(count, zoom int) []int {
	fine := 2
	if a.stretch == 1 {
		fine = 1
	}
	origin := a.first + (a.length-count*zoom)/2
	cells := make([]int, a.length*fine)
	for i := range cells {
		middle := float64(a.first) + (float64(i)+0.5)/float64(fine)
		offset := int(middle*a.stretch) - origin
		cells[i] = offset / zoom
		if offset < 0 || cells[i] >= count {
			cells[i] = -1
		}
	}
	return cells
}

// enlarge draws a frame in the middle of a texture, at the greatest whole zoom that leaves a margin.
func enlarge(f *screen.Frame, lit color.RGBA, across, down axis) (img *image.RGBA, zoom int) {
	zoom = max(1, min((across.length-2)/screen.Width, (down.length-2)/screen.Height))
	columns := across.cells(screen.Width, zoom)
	rows := down.cells(screen.Height, zoom)
	img = image.NewRGBA(image.Rect(0, 0, len(columns), len(rows)))
	dark := paint.RGB(0x000000)
	margin := paint.RGB(kit.Glass)
	for y, row := range rows {
		if y > 0 && row == rows[y-1] {
			copy(img.Pix[y*img.Stride:], img.Pix[(y-1)*img.Stride:y*img.Stride])
			continue
		}
		for x, column := range columns {
			switch {
			case row < 0 || column < 0:
				img.SetRGBA(x, y, margin)
			case f.Lit(column, row):
				img.SetRGBA(x, y, lit)
			default:
				img.SetRGBA(x, y, dark)
			}
		}
	}
	return img, zoom
}
