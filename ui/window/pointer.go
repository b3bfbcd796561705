//go:build cgo

package window

import (
	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// pointer knows whether the mouse is in the window. Fyne never hears of it leaving, so this asks the GLFW window below.
type pointer struct {
	window fyne.Window
	inside bool
	at     fyne.Position
}

// watch must be called once the window is shown.
func (p *pointer) watch() {
	drawn, ok := p.window.(interface{ RunWithContext(func()) })
	if !ok {
		return
	}
	var native *glfw.Window
	drawn.RunWithContext(func() { native = glfw.GetCurrentContext() })
	if native == nil {
		return
	}
	p.inside = native.GetAttrib(glfw.Hovered) == glfw.True
	var tellFyne glfw.CursorPosCallback
	var lastX, lastY float64
	tellFyne = native.SetCursorPosCallback(func(w *glfw.Window, x, y float64) {
		lastX, lastY = x, y
		scale := p.window.Canvas().Scale()
		p.at = fyne.NewPos(float32(x)/scale, float32(y)/scale)
		tellFyne(w, x, y)
	})
	native.SetCursorEnterCallback(func(w *glfw.Window, entered bool) {
		p.inside = entered
		switch {
		case entered:
			tellFyne(w, lastX, lastY) // GLFW tells of no position that is the same as the last
		case w.GetMouseButton(glfw.MouseButtonLeft) != glfw.Press:
			tellFyne(w, -1, -1) // which ends a hover, and its tooltip
		}
	})
}

func (p *pointer) position() (at fyne.Position, inside bool) { return p.at, p.inside }
