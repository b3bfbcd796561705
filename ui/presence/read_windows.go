package presence

import (
	"context"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

var user32 = windows.NewLazySystemDLL("user32.dll")

func read(context.Context, session.Terminal) (p attention.Presence) {
	info := struct{ size, ticks uint32 }{size: 8} // LASTINPUTINFO
	if ok, _, _ := user32.NewProc("GetLastInputInfo").Call(uintptr(unsafe.Pointer(&info))); ok != 0 {
		idle := uint32(windows.DurationSinceBoot().Milliseconds()) - info.ticks // both wrap after 49 days
		p.LastInput = time.Now().Add(-time.Duration(idle) * time.Millisecond)
	}
	// While the screen is locked, the desktop that takes input is not ours to open.
	const switchDesktop = 0x100
	desktop, _, _ := user32.NewProc("OpenInputDesktop").Call(0, 0, switchDesktop)
	if desktop == 0 {
		p.Locked = true
		return p
	}
	_, _, _ = user32.NewProc("CloseDesktop").Call(desktop) // a failure leaks only a handle
	return p
}
