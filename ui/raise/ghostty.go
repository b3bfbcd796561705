package raise

import (
	"context"
	"strconv"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/session"
	"agentdeck/ui/bus"
)

// ghostty has an action on the session bus, and calls a terminal a surface. On macOS it has one of the [tabScripts] instead.
type ghostty struct{}

func (ghostty) shows(t session.Terminal) bool {
	return runs(t, "ghostty") && t.Env["__CFBundleIdentifier"] == ""
}

func (ghostty) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	surface, err := strconv.ParseUint(t.Env["GHOSTTY_SURFACE_ID"], 0, 64)
	if err != nil { // an older version sets none
		return selection{}, errNoTabs
	}
	conn, err := bus.Connect()
	if err != nil {
		return selection{}, err
	}
	defer conn.Close()

	// The action says nothing of a surface that it does not know, so it must go to the process that has it.
	const name = "com.mitchellh.ghostty"
	var owner uint32
	if err := conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, name).Store(&owner); err != nil {
		return selection{}, err
	}
	if int(owner) != t.Emulator {
		return selection{}, errNoTabs
	}
	arguments := []dbus.Variant{dbus.MakeVariant(surface)}
	app := conn.Object(name, "/com/mitchellh/ghostty")
	return selection{}, app.CallWithContext(ctx, "org.gtk.Actions.Activate", 0, "present-surface", arguments, platformData(t)).Err
}
