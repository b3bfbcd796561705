package screen

import "image"

// Bounds is the whole display.
func (f *Frame) Bounds() image.Rectangle { return image.Rect(0, 0, Width, Height) }

// Set lights the pixel at x, y, if the frame has one.
func (f *Frame) Set(x, y int) {
	if inFrame(x, y) {
		f[y/8*Width+x] |= 1 << (y % 8)
	}
}

// fill lights r. A line is a rectangle one pixel thick.
func (f *Frame) fill(r image.Rectangle) { f.paint(r, 0xff, 0xff) }

// Clear darkens r.
func (f *Frame) Clear(r image.Rectangle) { f.paint(r, 0xff, 0) }

// Invert flips r.
func (f *Frame) Invert(r image.Rectangle) { f.paint(r, 0, 0xff) }

// Highlight flips r but for its corners, which makes a rounded label of what is drawn there.
func (f *Frame) Highlight(r image.Rectangle) {
	f.Invert(image.Rect(r.Min.X, r.Min.Y+1, r.Min.X+1, r.Max.Y-1))
	f.Invert(image.Rect(r.Min.X+1, r.Min.Y, r.Max.X-1, r.Max.Y))
	f.Invert(image.Rect(r.Max.X-1, r.Min.Y+1, r.Max.X, r.Max.Y-1))
}

// Outline draws a rounded box just inside r, which must be dark at its edge.
func (f *Frame) Outline(r image.Rectangle) {
	f.Highlight(r)
	f.Invert(r.Inset(1))
}

// paint darkens the pixels of r if erase is 0xff, and then flips them if flip is 0xff.
func (f *Frame) paint(r image.Rectangle, erase, flip byte) {
	r = r.Intersect(f.Bounds())
	rows := (uint64(1)<<r.Dy() - 1) << r.Min.Y
	for page := r.Min.Y / 8; page*8 < r.Max.Y; page++ {
		mask := byte(rows >> (page * 8))
		span := f[page*Width:][r.Min.X:r.Max.X]
		for i := range span {
			span[i] = (span[i] &^ (mask & erase)) ^ (mask & flip)
		}
	}
}
