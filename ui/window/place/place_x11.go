//go:build !darwin && !windows

package place

import (
	"image"
	"os"

	"github.com/jezek/xgb/xproto"

	"agentdeck/ui/x11"
)

// Window is one that shows.
type Window struct {
	x11.Display
	id xproto.Window
}

// Of returns the window with that handle.
func Of(handle uintptr) (*Window, error) {
	d, err := x11.Open(os.Getenv("DISPLAY"))
	if err != nil {
		return nil, err
	}
	return &Window{d, xproto.Window(handle)}, nil
}

// KeepOnTop puts the window above others, or among them.
func (w *Window) KeepOnTop(on bool) {
	var add uint32
	if on {
		add = 1
	}
	_ = w.Request(w.id, "_NET_WM_STATE", add, uint32(w.Atom("_NET_WM_STATE_ABOVE")))
}

// Position returns where the window is, unless it is out of sight.
func (w *Window) Position() (at image.Point, shown bool) {
	state, err := xproto.GetWindowAttributes(w.Conn, w.id).Reply()
	if err != nil || state.MapState != xproto.MapStateViewable {
		return at, false
	}
	corner, err := xproto.TranslateCoordinates(w.Conn, w.id, w.Root, 0, 0).Reply()
	if err != nil {
		return at, false
	}
	return image.Pt(int(corner.DstX), int(corner.DstY)), true
}

// Move takes a position that [Window.Position] gave, unless that is now off the screen.
func (w *Window) Move(to image.Point) {
	const grip = 50 // as much of the window as must show
	screen := xproto.Setup(w.Conn).DefaultScreen(w.Conn)
	if to.Add(image.Pt(grip, grip)).In(image.Rect(0, 0, int(screen.WidthInPixels), int(screen.HeightInPixels))) {
		const withX, withY = 1 << 8, 1 << 9
		_ = w.Request(w.id, "_NET_MOVERESIZE_WINDOW", xproto.GravityStatic|withX|withY, uint32(to.X), uint32(to.Y))
	}
}
