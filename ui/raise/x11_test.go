//go:build !darwin && !windows

package raise

import (
	"errors"
	"fmt"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentdeck/core/session"
	"agentdeck/ui/uitest"
)

// open shows a window that says it belongs to pid, on the named machine if any.
func (d *display) open(t *testing.T, pid uint32, machine string) xproto.Window {
	w, err := xproto.NewWindowId(d.Conn)
	if err != nil {
		t.Fatal(err)
	}
	xproto.CreateWindow(d.Conn, 0, w, d.Root, 0, 0, 50, 50, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	const name = "_NET_WM_PID"
	xproto.InternAtom(d.Conn, false, uint16(len(name)), name)
	value := make([]byte, 4)
	xgb.Put32(value, pid)
	xproto.ChangeProperty(d.Conn, xproto.PropModeReplace, w, d.Atom(name), xproto.AtomCardinal, 32, 1, value)
	xproto.ChangeProperty(d.Conn, xproto.PropModeReplace, w, xproto.AtomWmClientMachine, xproto.AtomString, 8, uint32(len(machine)), []byte(machine))
	if err := xproto.MapWindowChecked(d.Conn, w).Check(); err != nil {
		t.Fatal(err)
	}
	return w
}

// The end-to-end tests cover real terminals under a window manager.
func TestRaisesTheRightWindowWithNoManager(t *testing.T) {
	name := ":" + uitest.Serve(t, "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	onlyX11(t, name)
	d, err := openDisplay(name)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	outer, inner := d.open(t, 10, ""), d.open(t, 20, "")
	twin := d.open(t, 30, "")
	d.open(t, 30, "")
	remote := d.open(t, 40, "elsewhere.invalid")

	for _, c := range []struct {
		name        string
		display     string
		named, want xproto.Window
		pids        []int
	}{
		{"by WINDOWID", name, outer, outer, []int{11, 10}},
		{"by the nearest ancestor", name, 0, inner, []int{21, 20, 10}},
		{"one of a process's two", name, twin, twin, []int{31, 30}},
		{"WINDOWID inherited from another terminal", name, outer, inner, []int{21, 20, 10}},
		{"WINDOWID of a closed window", name, 12345, outer, []int{11, 10}},
		{"through ssh -X", name, remote, remote, []int{51}},
		{"with no DISPLAY of its own", "", 0, inner, []int{21, 20}},
		{"either of two", name, 0, 0, []int{31, 30}},
		{"another machine's pid", name, 0, 0, []int{40}},
		{"no window", name, outer, 0, []int{51}},
	} {
		terminal := session.Terminal{PIDs: c.pids, Env: map[string]string{"DISPLAY": c.display, "WINDOWID": fmt.Sprint(c.named)}}
		if InFront(t.Context(), terminal) {
			t.Errorf("%s: in front before it was raised", c.name)
		}
		err := Window(t.Context(), terminal)
		if c.want == 0 {
			if !errors.Is(err, ErrNoWindow) {
				t.Errorf("%s: got %v, want ErrNoWindow", c.name, err)
			}
			continue
		}
		if err != nil || d.active() != c.want {
			t.Errorf("%s: error %v, and window %d has the focus; want %d", c.name, err, d.active(), c.want)
		}
		if got, want := InFront(t.Context(), terminal), c.named == c.want; got != want {
			t.Errorf("%s: InFront is %v, want %v", c.name, got, want)
		}
	}
}

func TestNoDisplayMeansNoWindow(t *testing.T) {
	onlyX11(t, "")
	if err := Window(t.Context(), session.Terminal{PIDs: []int{1}}); !errors.Is(err, ErrNoWindow) {
		t.Errorf("got %v, want ErrNoWindow", err)
	}
}

// onlyX11 keeps the test off the desktop of whoever runs it.
func onlyX11(t *testing.T, display string) {
	t.Setenv("DISPLAY", display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("SWAYSOCK", "")
}
