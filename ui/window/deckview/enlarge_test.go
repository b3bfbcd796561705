//go:build !darwin || cgo

package deckview

import (
	"math"
	"math/rand/v2"
	"testing"

	"agentdeck/core/prefs"
	"agentdeck/core/screen"
	"agentdeck/ui/paint"
)

// sample returns the texel that OpenGL gives a pixel of the monitor, once Fyne has stretched the window.
func (a axis) sample(pixel, texels int) int {
	return int(((float64(pixel)+0.5)/a.stretch - float64(a.first)) / float64(a.length) * float64(texels))
}

func TestTheDisplayIsExactAtEveryScaleAndSizeOfWindow(t *testing.T) {
	var f screen.Frame
	for i := range f {
		f[i] = byte(rand.Uint32())
	}
	lit := paint.RGB(0xffffff)
	for tenths := 10; tenths <= 25; tenths++ {
		scale := float32(tenths) / 10
		want := int(math.Ceil(float64(2 * scale)))
		width, height := ceil(screen.Width*float32(want)/scale)+bezel, ceil(screen.Height*float32(want)/scale)+bezel
		for _, extra := range []float32{0, 1, 2, 3, 4} {
			across, down := newAxis(16, width, width+33+extra, scale, 1), newAxis(16, height, height+33+extra, scale, 1)
			img, zoom := enlarge(&f, lit, across, down)
			if zoom != want {
				t.Fatalf("at %v, the zoom is %d, want %d", scale, zoom, want)
			}
			left, top := across.first+(across.length-screen.Width*zoom)/2, down.first+(down.length-screen.Height*zoom)/2
			for y := range screen.Height * zoom {
				for x := range screen.Width * zoom {
					got := img.RGBAAt(across.sample(left+x, img.Rect.Dx()), down.sample(top+y, img.Rect.Dy()))
					if (got == lit) != f.Lit(x/zoom, y/zoom) {
						t.Fatalf("at %v, in a window %v larger, pixel %d,%d is wrong", scale, extra, x, y)
					}
				}
			}
		}
	}
}

func TestEachColourThatCanBePreferredIsLit(t *testing.T) {
	for _, name := range prefs.Colors() {
		if litColors[name] == 0 {
			t.Errorf("%s has no colour", name)
		}
	}
}
