//go:build !darwin && !windows

package presence

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/ui/bus"
	"agentdeck/ui/x11"
)

// screenSavers are the services, and their paths, that say whether the screen is locked or blank.
var screenSavers = map[string]dbus.ObjectPath{
	"org.freedesktop.ScreenSaver": "/org/freedesktop/ScreenSaver",
	"org.gnome.ScreenSaver":       "/org/gnome/ScreenSaver",
	"org.cinnamon.ScreenSaver":    "/org/cinnamon/ScreenSaver",
	"org.mate.ScreenSaver":        "/org/mate/ScreenSaver",
	"org.xfce.ScreenSaver":        "/org/xfce/ScreenSaver",
}

func read(ctx context.Context, t session.Terminal) (p attention.Presence) {
	display := t.Env["DISPLAY"]
	wayland := t.Env["WAYLAND_DISPLAY"] != ""
	if display == "" && !wayland {
		return p // it is on no desktop of this machine
	}
	if !wayland { // XWayland sees only the input of its own clients
		p = fromX(display)
	}
	if conn, err := bus.Connect(); err == nil {
		defer conn.Close()
		p.Locked = p.Locked || saverActive(ctx, conn)
		if p.LastInput.IsZero() {
			p.LastInput = fromMutter(ctx, conn)
		}
	}
	p.Locked = p.Locked || lockedHint(ctx)
	return p
}

func fromX(display string) (p attention.Presence) {
	d, err := x11.Open(display)
	if err != nil {
		return p
	}
	defer d.Close()
	if err := screensaver.Init(d.Conn); err != nil {
		return p
	}
	info, err := screensaver.QueryInfo(d.Conn, xproto.Drawable(d.Root)).Reply()
	if err != nil || info == nil {
		return p
	}
	idle := time.Duration(info.MsSinceUserInput) * time.Millisecond
	return attention.Presence{LastInput: time.Now().Add(-idle), Locked: info.State == screensaver.StateOn}
}

func saverActive(ctx context.Context, conn *dbus.Conn) bool {
	for name, path := range screenSavers {
		var active bool
		err := conn.Object(name, path).CallWithContext(ctx, name+".GetActive", dbus.FlagNoAutoStart).Store(&active)
		if err == nil && active {
			return true
		}
	}
	return false
}

// fromMutter returns when GNOME last had input, or zero.
func fromMutter(ctx context.Context, conn *dbus.Conn) time.Time {
	const name = "org.gnome.Mutter.IdleMonitor"
	var idle uint64
	err := conn.Object(name, "/org/gnome/Mutter/IdleMonitor/Core").CallWithContext(ctx, name+".GetIdletime", dbus.FlagNoAutoStart).Store(&idle)
	if err != nil {
		return time.Time{}
	}
	return time.Now().Add(-time.Duration(idle) * time.Millisecond)
}

// lockedHint reports whether logind has the user's graphical session as locked.
func lockedHint(ctx context.Context) bool {
	conn, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer conn.Close()
	var locked bool
	err = conn.Object("org.freedesktop.login1", "/org/freedesktop/login1/session/auto").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, "org.freedesktop.login1.Session", "LockedHint").Store(&locked)
	return err == nil && locked
}
