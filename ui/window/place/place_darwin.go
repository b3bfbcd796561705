package place

import (
	"image"

	"github.com/ebitengine/purego/objc"
)

// Window is one that shows.
type Window struct{ id objc.ID }

type point struct{ X, Y float64 }

// Of returns the window with that handle.
func Of(handle uintptr) (*Window, error) { return &Window{objc.ID(handle)}, nil }

// KeepOnTop puts the window above others, or among them.
func (w *Window) KeepOnTop(on bool) {
	const floating = 3
	level := 0
	if on {
		level = floating
	}
	w.id.Send(objc.RegisterName("setLevel:"), level)
}

// Position returns where the window's top left corner is, unless it is out of sight.
func (w *Window) Position() (at image.Point, shown bool) {
	frame := objc.Send[struct{ X, Y, Width, Height float64 }](w.id, objc.RegisterName("frame"))
	return image.Pt(int(frame.X), int(frame.Y+frame.Height)), objc.Send[bool](w.id, objc.RegisterName("isVisible"))
}

// Move takes a position that [Window.Position] gave. The system keeps the window on a screen.
func (w *Window) Move(to image.Point) {
	w.id.Send(objc.RegisterName("setFrameTopLeftPoint:"), point{float64(to.X), float64(to.Y)})
}
