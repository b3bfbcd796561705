// Package icon draws the state icons of the tray, notifications and window.
// Each state has an outline of its own, so that colour is never needed.
package icon

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strconv"

	"agentdeck/core/session"
	"agentdeck/ui/paint"
)

const size = 64

// The colours that several icons share.
const dark, light, plain, grey = 0x16181d, 0xffffff, 0xc9d1dc, 0x838c9b

// Draw returns the icon of a state, which has the deck's shape for it. A blocked state
// shows how many sessions wait, or a mark if blocked is 0.
func Draw(state session.State, blocked int) *image.RGBA {
	c := blank()
	switch state {
	case session.NeedsApproval:
		c.Fill(points(28, 1, 36, 1, 64, 55, 60, 62, 4, 62, 0, 55), paint.RGB(0xffb020))
		drawCount(c, blocked, "!", 39, 46)
	case session.NeedsInput:
		c.Fill(paint.Rounded(2, 2, 60, 60, 12), paint.RGB(0x5cc8ff))
		drawCount(c, blocked, "?", 32, 54)
	case session.Error:
		c.Fill(points(3, 15, 15, 3, 32, 20, 49, 3, 61, 15, 44, 32, 61, 49, 49, 61, 32, 44, 15, 61, 3, 49, 20, 32), paint.RGB(0xe5484d))
	case session.Done:
		c.Fill(paint.Circle(32, 32, 31), paint.RGB(0x30a46c))
		c.Fill(points(13, 34, 19, 28, 27, 36, 45, 17, 51, 23, 27, 48), paint.RGB(light))
	case session.Running:
		for i, height := range []float64{26, 56, 42, 18} {
			c.Fill(paint.Rounded(2+16*float64(i), 60-height, 12, height, 3), paint.RGB(0x4c8dea))
		}
	case session.Idle:
		inner := paint.Circle(32, 32, 16)
		slices.Reverse(inner) // which makes it a hole
		outer := paint.Circle(32, 32, 24)
		c.Fill(slices.Concat(outer, outer[:1], inner, inner[:1]), paint.RGB(grey))
	default:
		for _, dot := range points(22, 8, 42, 8, 56, 22, 56, 42, 42, 56, 22, 56, 8, 42, 8, 22) {
			c.Fill(paint.Circle(dot.X, dot.Y, 5), paint.RGB(grey))
		}
	}
	return c.Image
}

// Look is all that the tray's icon shows.
type Look struct {
	State   session.State
	Blocked int
	Paused  bool
}

// Tray is [Draw] with the four keys for when nothing goes on, and two bars in a corner while notifications are paused.
func Tray(look Look) *image.RGBA {
	c := blank()
	if look.State > session.Idle {
		c.Image = Draw(look.State, look.Blocked)
	} else {
		c.Fill(paint.Rounded(2, 2, 60, 60, 13), paint.RGB(dark))
		for _, key := range points(11, 11, 11, 35, 35, 11, 35, 35) {
			c.Fill(paint.Rounded(key.X, key.Y, 18, 18, 4), paint.RGB(plain))
		}
	}
	if look.Paused {
		c.Fill(paint.Circle(49, 15, 15), paint.RGB(dark))
		c.Fill(paint.Rounded(41, 7, 6, 16, 1), paint.RGB(light))
		c.Fill(paint.Rounded(51, 7, 6, 16, 1), paint.RGB(light))
	}
	return c.Image
}

func blank() paint.Canvas {
	return paint.Canvas{Image: image.NewRGBA(image.Rect(0, 0, size, size)), Scale: 1}
}

// PNG encodes an icon.
func PNG(img image.Image) []byte {
	var buf bytes.Buffer
	_ = png.Encode(&buf, img) // fails only for an empty image or a failing writer
	return buf.Bytes()
}

func drawCount(c paint.Canvas, n int, mark string, y, em float64) {
	text := strconv.Itoa(n)
	switch {
	case n == 0:
		text = mark
	case n > 9:
		text = "9+"
		em *= 0.75
		y += 3
	}
	c.Label(text, paint.Point{X: size / 2, Y: y}, em, paint.RGB(dark))
}

// points pairs up coordinates.
func points(xy ...float64) []paint.Point {
	all := make([]paint.Point, len(xy)/2)
	for i := range all {
		all[i] = paint.Point{X: xy[2*i], Y: xy[2*i+1]}
	}
	return all
}
