// Package screen draws on the deck's 128×64 one-bit display.
package screen

// The display's size in pixels.
const (
	Width  = 128
	Height = 64
)

// Frame is a whole display as the OLED stores it: 8 pages of 128 bytes, bit 0 on top.
type Frame [Width * Height / 8]byte

// Lit reports whether the pixel at x, y is on. Pixels outside the frame are off.
func (f *Frame) Lit(x, y int) bool {
	return inFrame(x, y) && f[y/8*Width+x]&(1<<(y%8)) != 0
}

func inFrame(x, y int) bool { return x >= 0 && x < Width && y >= 0 && y < Height }
