//go:build !darwin && !windows

package raise

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/jezek/xgb/xproto"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// xServer is the X display of that name.
type xServer struct{ name string }

// find takes WINDOWID with care. It is inherited, so it may name another terminal's
// window: it only chooses among a process's own, unless it has no owner to check.
func (x xServer) find(_ context.Context, t session.Terminal) (string, error) {
	d, err := openDisplay(x.name)
	if err != nil {
		return "", message.New("no_window_because", "{cause}: {why}", ErrNoWindow, err)
	}
	defer d.Close()
	named := uint64(x.named(t))
	windows := d.windows()
	if slices.ContainsFunc(windows, func(w window) bool { return w.ID == named && w.PID == 0 }) {
		return fmt.Sprint(named), nil
	}
	id, err := nearest(windows, t, named)
	return fmt.Sprint(id), err
}

func (x xServer) titles(_ context.Context, t session.Terminal) []string {
	d, err := openDisplay(x.name)
	if err != nil {
		return nil
	}
	defer d.Close()
	return titlesOf(d.windows(), t.Emulator)
}

func (x xServer) named(t session.Terminal) xproto.Window {
	if t.Env["DISPLAY"] != x.name {
		return 0
	}
	return parseWindow(t.Env["WINDOWID"])
}

func parseWindow(id string) xproto.Window {
	n, err := strconv.ParseUint(id, 0, 32)
	if err != nil {
		return 0
	}
	return xproto.Window(n)
}

func (x xServer) activate(ctx context.Context, id string) error {
	d, err := openDisplay(x.name)
	if err != nil {
		return err
	}
	defer d.Close()
	w := parseWindow(id)
	_, err = xproto.GetWindowAttributes(d.Conn, w).Reply()
	if err == nil {
		err = d.activate(w)
	}
	if err != nil {
		return message.New("raise_failed", "raise the window: {cause}", err)
	}
	return await(ctx, func() bool { return d.active() == w })
}

func (x xServer) front(context.Context) string {
	d, err := openDisplay(x.name)
	if err != nil {
		return ""
	}
	defer d.Close()
	if w := d.active(); w > xproto.InputFocusPointerRoot {
		return fmt.Sprint(w)
	}
	return ""
}

// shows needs WINDOWID. Without it the window may be an editor's, or one
// with tabs, and its focus does not prove that the terminal shows.
func (x xServer) shows(ctx context.Context, t session.Terminal) bool {
	named := x.named(t)
	if named == 0 || x.front(ctx) != fmt.Sprint(named) {
		return false
	}
	id, err := x.find(ctx, t)
	return err == nil && id == fmt.Sprint(named)
}
