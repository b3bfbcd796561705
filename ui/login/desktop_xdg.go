//go:build !darwin && !windows

package login

import (
	"crypto/rand"
	"os"

	"github.com/jezek/xgb/xproto"

	"agentdeck/ui/bus"
	"agentdeck/ui/x11"
)

// Current returns the desktop that this process can reach now.
func Current() Desktop { return Desktop{Display: displayID(), Bus: busID()} }

// Graphical reports whether this process was started on a desktop.
func Graphical() bool { return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" }

func busID() (id string) {
	conn, err := bus.Connect()
	if err != nil {
		return ""
	}
	defer conn.Close()
	_ = conn.BusObject().Call("org.freedesktop.DBus.GetId", 0).Store(&id) // a bus that does not answer is none
	return id
}

// displayID is a random word on the root window, which the first to ask puts there. X has no id of its own.
func displayID() string {
	const property = "_AGENTDECK_DISPLAY"
	d, err := x11.Open(os.Getenv("DISPLAY"))
	if err != nil {
		return ""
	}
	defer d.Close()
	if id := d.Property(d.Root, property); len(id) > 0 {
		return string(id)
	}
	name, err := xproto.InternAtom(d.Conn, false, uint16(len(property)), property).Reply()
	if err != nil {
		return ""
	}
	id := rand.Text()
	xproto.ChangeProperty(d.Conn, xproto.PropModeReplace, d.Root, name.Atom, xproto.AtomString, 8, uint32(len(id)), []byte(id))
	return string(d.Property(d.Root, property))
}
