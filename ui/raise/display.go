//go:build !darwin && !windows

package raise

import (
	"math"
	"os"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentdeck/ui/x11"
)

// display is an open X display.
type display struct {
	x11.Display
	managed bool // a window manager is running
}

func openDisplay(name string) (*display, error) {
	x, err := x11.Open(name)
	if err != nil {
		return nil, err
	}
	d := &display{Display: x}
	// A manager that has died leaves its hints on the root, but not this window.
	if check, ok := d.Number(d.Root, "_NET_SUPPORTING_WM_CHECK"); ok {
		_, d.managed = d.Number(xproto.Window(check), "_NET_SUPPORTING_WM_CHECK")
	}
	return d, nil
}

// clients lists the programs' top-level windows.
func (d *display) clients() (windows []xproto.Window) {
	if d.managed {
		const idSize = 4
		for id := range slices.Chunk(d.Property(d.Root, "_NET_CLIENT_LIST"), idSize) {
			if len(id) == idSize {
				windows = append(windows, xproto.Window(xgb.Get32(id)))
			}
		}
		return windows
	}
	tree, err := xproto.QueryTree(d.Conn, d.Root).Reply()
	if err != nil {
		return nil
	}
	for _, w := range tree.Children {
		a, err := xproto.GetWindowAttributes(d.Conn, w).Reply()
		if err == nil && a.MapState == xproto.MapStateViewable && !a.OverrideRedirect {
			windows = append(windows, w)
		}
	}
	return windows
}

// windows describes the clients. One whose process is not known has the pid 0.
func (d *display) windows() (windows []window) {
	for _, client := range d.clients() {
		w := window{ID: uint64(client), Title: string(d.Property(client, "_NET_WM_NAME"))}
		if pid, known := d.owner(client); known {
			w.PID = pid
		}
		windows = append(windows, w)
	}
	return windows
}

// owner returns the pid behind a window, if it is of this machine.
func (d *display) owner(w xproto.Window) (pid int, known bool) {
	n, ok := d.Number(w, "_NET_WM_PID")
	here, _ := os.Hostname()
	here, _, _ = strings.Cut(here, ".")
	there, _, _ := strings.Cut(string(d.Property(w, "WM_CLIENT_MACHINE")), ".")
	return int(n), ok && (there == "" || strings.EqualFold(there, here))
}

// active returns the window that has the focus, or 0.
func (d *display) active() xproto.Window {
	if d.managed {
		w, _ := d.Number(d.Root, "_NET_ACTIVE_WINDOW")
		return xproto.Window(w)
	}
	focus, err := xproto.GetInputFocus(d.Conn).Reply()
	if err != nil {
		return 0
	}
	return focus.Focus
}

func (d *display) activate(w xproto.Window) error {
	if !d.managed {
		xproto.ConfigureWindow(d.Conn, w, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
		return xproto.SetInputFocusChecked(d.Conn, xproto.InputFocusPointerRoot, w, xproto.TimeCurrentTime).Check()
	}
	// Some managers would bring the window here, or only flag it, rather than go to its desktop.
	const allDesktops = math.MaxUint32
	current, _ := d.Number(d.Root, "_NET_CURRENT_DESKTOP")
	if desktop, ok := d.Number(w, "_NET_WM_DESKTOP"); ok && desktop != current && desktop != allDesktops {
		if err := d.Request(d.Root, "_NET_CURRENT_DESKTOP", desktop); err != nil {
			return err
		}
	}
	const fromPager = 2 // the person asked, so focus-stealing prevention does not apply
	return d.Request(w, "_NET_ACTIVE_WINDOW", fromPager)
}
