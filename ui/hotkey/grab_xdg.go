//go:build !darwin && !windows

package hotkey

import (
	"fmt"
	"os"
	"strings"

	"agentdeck/core/prefs"
	"agentdeck/ui/gnome"
	"agentdeck/ui/x11"
)

// Check says why this desktop can have no hotkey.
func Check() error {
	switch {
	case gnome.Current():
		return checkGnome()
	case underWayland():
		return checkPortal()
	}
	return x11.Check()
}

// mayWork reports whether a key is worth asking for. GNOME's extension can be turned on at any time.
func mayWork() bool { return gnome.Current() || Check() == nil }

func grab(c prefs.Chord, press func()) (release func(), err error) {
	switch {
	case gnome.Current():
		return grabGnome(c, press)
	case underWayland():
		return grabPortal(c, press)
	}
	return grabX11(c, press)
}

// underWayland reports whether a compositor has the keyboard. XWayland sees only the keys for its own windows.
func underWayland() bool { return os.Getenv("WAYLAND_DISPLAY") != "" }

// spell returns the chord's modifiers in the given words, followed by the name of its keysym.
func spell(c prefs.Chord, ctrl, alt, shift, super string) string {
	modifiers := strings.Join(modifiersOf(c, ctrl, alt, shift, super), "")
	switch c.Char {
	case 0:
		return fmt.Sprint(modifiers, "F", c.F)
	case ' ':
		return modifiers + "space"
	}
	return modifiers + string(c.Char)
}
