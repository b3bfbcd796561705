package paint

import (
	"image"
	"image/color"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var bold = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gobold.TTF)) })

// Label paints Latin text, size units to the em, with its ink centred on at.
func (c Canvas) Label(text string, at Point, size float64, ink color.Color) {
	face := must(opentype.NewFace(bold(), &opentype.FaceOptions{Size: size * c.Scale, DPI: 72}))
	defer face.Close()
	box, _ := font.BoundString(face, text)
	centre := fixed.P(c.Origin.X, c.Origin.Y).Add(fixed.Point26_6{
		X: fixed.Int26_6(at.X * c.Scale * 64),
		Y: fixed.Int26_6(at.Y * c.Scale * 64),
	})
	d := font.Drawer{Dst: c.Image, Src: image.NewUniform(ink), Face: face, Dot: centre.Sub(box.Min.Add(box.Max).Div(fixed.I(2)))}
	d.DrawString(text)
}

// must is for errors that only a damaged built-in font could cause.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
