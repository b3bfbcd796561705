package place

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"
)

const keepSize, keepPlace, keepOrder, stayBehind = 0x1, 0x2, 0x4, 0x10

var user32 = windows.NewLazySystemDLL("user32.dll")

// Window is one that shows.
type Window struct{ handle uintptr }

// Of returns the window with that handle.
func Of(handle uintptr) (*Window, error) { return &Window{handle}, nil }

// KeepOnTop puts the window above others, or among them.
func (w *Window) KeepOnTop(on bool) {
	const topmost, notTopmost = ^uintptr(0), ^uintptr(1)
	after := notTopmost
	if on {
		after = topmost
	}
	_, _, _ = user32.NewProc("SetWindowPos").Call(w.handle, after, 0, 0, 0, 0, keepSize|keepPlace|stayBehind)
}

// Position returns where the window is, unless it is out of sight.
func (w *Window) Position() (at image.Point, shown bool) {
	var r windows.Rect
	known, _, _ := user32.NewProc("GetWindowRect").Call(w.handle, uintptr(unsafe.Pointer(&r)))
	at = image.Pt(int(r.Left), int(r.Top))
	return at, known != 0 && onAMonitor(at) // a minimised window is far off
}

// Move takes a position that [Window.Position] gave, unless that is now off the screen.
func (w *Window) Move(to image.Point) {
	if onAMonitor(to) {
		_, _, _ = user32.NewProc("SetWindowPos").Call(w.handle, 0, uintptr(to.X), uintptr(to.Y), 0, 0, keepSize|keepOrder|stayBehind)
	}
}

func onAMonitor(at image.Point) bool {
	const grip = 50
	r := windows.Rect{Left: int32(at.X), Top: int32(at.Y), Right: int32(at.X + grip), Bottom: int32(at.Y + grip)}
	monitor, _, _ := user32.NewProc("MonitorFromRect").Call(uintptr(unsafe.Pointer(&r)), 0)
	return monitor != 0
}
