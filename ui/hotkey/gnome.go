//go:build !darwin && !windows

package hotkey

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/prefs"
	"agentdeck/ui/bus"
	"agentdeck/ui/gnome"
)

func checkGnome() error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	var running bool
	if err := conn.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, gnome.Service).Store(&running); err != nil {
		return err
	}
	if !running {
		return gnome.WhyAbsent()
	}
	return nil
}

// grabGnome asks our extension for the key, and again whenever that starts: GNOME turns extensions off while the screen is locked.
func grabGnome(c prefs.Chord, press func()) (release func(), err error) {
	conn, err := bus.Connect()
	if err != nil {
		return nil, err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	err = errors.Join(
		conn.AddMatchSignal(dbus.WithMatchSender(gnome.Service), dbus.WithMatchMember("Pressed")),
		conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, gnome.Service)),
	)
	if err != nil {
		conn.Close()
		return nil, err
	}
	accelerator := spell(c, "<Control>", "<Alt>", "<Shift>", "<Super>")
	refused := askGnome(conn, accelerator)
	if refused {
		conn.Close()
		return nil, errTaken
	}
	go func() {
		for s := range signals {
			if s.Name == gnome.Service+".Pressed" {
				press()
			} else {
				askGnome(conn, accelerator)
			}
		}
	}()
	return func() { conn.Close() }, nil
}

// askGnome asks for the key, and reports whether another program has it. An extension that is off refuses nothing.
func askGnome(conn *dbus.Conn, accelerator string) (refused bool) {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	var granted bool
	err := conn.Object(gnome.Service, gnome.Path).CallWithContext(ctx, gnome.Service+".Grab", dbus.FlagNoAutoStart, accelerator).Store(&granted)
	return err == nil && !granted
}
