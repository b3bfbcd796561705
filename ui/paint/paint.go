// Package paint draws smooth shapes at any size, so that no icon or key is a scaled bitmap.
package paint

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Point is a position in a canvas's units.
type Point struct{ X, Y float64 }

// Canvas is an image measured in units of Scale pixels from Origin.
type Canvas struct {
	Image  *image.RGBA
	Origin image.Point
	Scale  float64
}

// Fill paints the polygon.
func (c Canvas) Fill(polygon []Point, ink color.Color) {
	var box image.Rectangle
	for _, p := range polygon {
		x, y := int(math.Floor(p.X*c.Scale)), int(math.Floor(p.Y*c.Scale))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	r := vector.NewRasterizer(box.Dx(), box.Dy())
	to := r.MoveTo
	for _, p := range polygon {
		to(float32(p.X*c.Scale)-float32(box.Min.X), float32(p.Y*c.Scale)-float32(box.Min.Y))
		to = r.LineTo
	}
	r.ClosePath()
	// The rasterizer does not clip to its destination; DrawMask does.
	mask := image.NewAlpha(r.Bounds())
	r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	draw.DrawMask(c.Image, box.Add(c.Origin), image.NewUniform(ink), image.Point{}, mask, image.Point{}, draw.Over)
}

// Rounded returns a rectangle whose corners have the radius r.
func Rounded(x, y, w, h, r float64) []Point {
	const steps = 12
	var polygon []Point
	left, right := x+r, x+w-r
	top, bottom := y+r, y+h-r
	centres := []Point{{X: right, Y: bottom}, {X: left, Y: bottom}, {X: left, Y: top}, {X: right, Y: top}}
	for corner, centre := range centres {
		for step := range steps + 1 {
			sin, cos := math.Sincos((float64(corner) + float64(step)/steps) * math.Pi / 2)
			polygon = append(polygon, Point{X: centre.X + r*cos, Y: centre.Y + r*sin})
		}
	}
	return polygon
}

// Circle returns the circle of radius r around x, y.
func Circle(x, y, r float64) []Point { return Rounded(x-r, y-r, 2*r, 2*r, r) }

// RGB is the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}
