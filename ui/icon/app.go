package icon

import (
	"image"

	"agentdeck/ui/paint"
)

// App returns the app's own icon: the deck, with one agent in its rail that needs the person.
func App(pixels int) *image.RGBA {
	c := paint.Canvas{Image: image.NewRGBA(image.Rect(0, 0, pixels, pixels)), Scale: float64(pixels) / 64}
	amber := paint.RGB(0xffb020)
	lit := paint.RGB(0xe6edf6)
	c.Fill(paint.Rounded(4, 4, 56, 56, 13), paint.RGB(0x59616f))
	c.Fill(paint.Rounded(5, 5, 54, 54, 12), paint.RGB(0x2b303a))
	c.Fill(paint.Rounded(10, 10, 44, 22, 6), paint.RGB(0x07080b))
	c.Fill(points(15, 16, 24, 21, 15, 26), lit)
	c.Fill(paint.Circle(31, 21, 4), lit)
	c.Fill(points(42, 15, 47, 15, 50.5, 18.5, 50.5, 23.5, 47, 27, 42, 27, 38.5, 23.5, 38.5, 18.5), amber)
	for _, key := range points(12, 36, 12, 46, 34, 46) {
		c.Fill(paint.Rounded(key.X, key.Y, 18, 8, 3), paint.RGB(0xc9d1dc))
	}
	c.Fill(paint.Rounded(34, 36, 18, 8, 3), amber) // Focus, on an alert
	return c.Image
}
