//go:build cgo

package window

import (
	"image"
	"log/slog"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/place"
)

// placer keeps the window where it is preferred, and notices where it is moved.
type placer struct {
	env     *kit.Env
	started time.Time
	native  *place.Window // nil if the desktop cannot be asked
	placed  bool
	at      image.Point // where it was last seen
	onTop   bool
}

func newPlacer(env *kit.Env) *placer {
	native, err := place.Of(handleOf(env.Window))
	if err != nil {
		slog.Warn("the window cannot be placed", "error", err)
	}
	return &placer{env: env, native: native, started: time.Now()}
}

// run looks at the window often until that is placed, and then once a second.
func (p *placer) run() {
	if p.native == nil {
		return
	}
	if at, moved := p.update(p.env.Status.Prefs); moved {
		p.env.Do(session.Prefer("position", prefs.Point(at)), nil)
	}
	pause := time.Second
	if !p.placed && time.Since(p.started) < 5*time.Second {
		pause = 50 * time.Millisecond
	}
	p.env.After(pause, p.run)
}

// update returns where the window is, and whether that is new.
func (p *placer) update(preferred prefs.Prefs) (at image.Point, moved bool) {
	at, shown := p.native.Position()
	if !shown { // a window manager heeds no request before
		return at, false
	}
	if preferred.OnTop != p.onTop {
		p.onTop = preferred.OnTop
		p.native.KeepOnTop(p.onTop)
	}
	moved = at != p.at
	if !p.placed && preferred.Position != nil {
		p.native.Move(image.Point(*preferred.Position))
		moved = false
	}
	p.placed = true
	p.at = at
	return at, moved
}

func handleOf(w fyne.Window) (handle uintptr) {
	if native, ok := w.(driver.NativeWindow); ok {
		native.RunNative(func(context any) {
			switch c := context.(type) {
			case driver.X11WindowContext:
				handle = c.WindowHandle
			case driver.WindowsWindowContext:
				handle = c.HWND
			case driver.MacWindowContext:
				handle = c.NSWindow
			}
		})
	}
	return handle
}
