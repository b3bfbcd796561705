// Package icon draws the state icons of the tray, notifications and window.
// Each state has an outline of its own, so that colour is never needed.
package icon

import (
	"bytes"
	"image"
	"image/png"
	"strconv"

	"agentdeck/core/session"
	"agentdeck/ui/paint"
)

const size = 64

// Draw returns the icon of a state. A blocked state shows how many sessions
// wait, or a mark if blocked is 0. Idle and unknown get the four keys.
func Draw(state session.State, blocked int) *image.RGBA {
	c := paint.Canvas{Image: image.NewRGBA(image.Rect(0, 0, size, size)), Scale: 1}
	dark := paint.RGB(0x16181d)
	light := paint.RGB(0xffffff)
	switch state {
	case session.NeedsApproval:
		c.Fill(polygon(19, 1, 45, 1, 63, 19, 63, 45, 45, 63, 19, 63, 1, 45, 1, 19), paint.RGB(0xffb020))
		count(c, blocked, "!", 32)
	case session.NeedsInput:
		c.Fill(paint.Rounded(1, 1, 62, 50, 12), paint.RGB(0x5cc8ff))
		c.Fill(polygon(10, 48, 32, 48, 10, 64), paint.RGB(0x5cc8ff))
		count(c, blocked, "?", 26)
	case session.Error:
		c.Fill(polygon(29, 3, 35, 3, 64, 56, 61, 61, 3, 61, 0, 56), paint.RGB(0xe5484d))
		c.Label("!", paint.Point{X: 32, Y: 38}, 46, light)
	case session.Done:
		c.Fill(paint.Circle(32, 32, 31), paint.RGB(0x30a46c))
		c.Fill(polygon(13, 34, 19, 28, 27, 36, 45, 17, 51, 23, 27, 48), light)
	case session.Running:
		c.Fill(polygon(8, 1, 63, 32, 8, 63), dark)
		c.Fill(polygon(12, 8, 55, 32, 12, 56), paint.RGB(0xc9d1dc))
	default:
		c.Fill(paint.Rounded(2, 2, 60, 60, 13), dark)
		for _, key := range polygon(11, 11, 11, 35, 35, 11, 35, 35) {
			c.Fill(paint.Rounded(key.X, key.Y, 18, 18, 4), paint.RGB(0xc9d1dc))
		}
	}
	return c.Image
}

// PNG encodes an icon.
func PNG(img image.Image) []byte {
	var buf bytes.Buffer
	_ = png.Encode(&buf, img) // fails only for an empty image or a failing writer
	return buf.Bytes()
}

func count(c paint.Canvas, n int, mark string, y float64) {
	text := strconv.Itoa(n)
	em := 52.0
	switch {
	case n == 0:
		text = mark
	case n > 9:
		text = "9+"
		em = 42
	}
	c.Label(text, paint.Point{X: size / 2, Y: y}, em, paint.RGB(0x16181d))
}

func polygon(xy ...float64) []paint.Point {
	points := make([]paint.Point, len(xy)/2)
	for i := range points {
		points[i] = paint.Point{X: xy[2*i], Y: xy[2*i+1]}
	}
	return points
}
