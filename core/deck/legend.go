package deck

import (
	"image"

	"agentdeck/core/screen"
)

const (
	legendLeft = 106
	keyWidth   = 11
	keyHeight  = 27
)

// legend draws the four buttons as they sit: each one's number over what it
// does, and under that what holding it does. A button that is down is lit.
func (c *canvas) legend(gestures *layout, buttons *[4]press) {
	for y := 1; y < contentHeight; y += 2 {
		c.Set(legendLeft-1, y)
	}
	for x := legendLeft + 1; x < screen.Width; x += 2 {
		c.Set(x, keyHeight)
	}
	for i := range gestures {
		g := &gestures[i]
		key := image.Rect(0, 0, keyWidth, keyHeight).Add(image.Pt(legendLeft+i/2*keyWidth, i%2*(keyHeight+1)))
		put := func(x, y int, icon screen.Icon) {
			p := c.Pen(key.Min.X+x, key.Min.Y+y, key.Max.X)
			p.Icon(icon)
		}
		put(4, 1, buttonNumbers[i])
		put(2, 8, g.icon)
		put(2, 17, g.holdIcon)
		if buttons[i].down() {
			c.Highlight(key)
		}
	}
}
