//go:build !darwin && !windows

package raise

import (
	"context"
	"os"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/ui/x11"
)

// desktops lists where the terminal may be. A compositor comes first, since it knows XWayland's windows too.
func desktops(t session.Terminal) (all []desktop) {
	if c := compositor(t); c != nil {
		all = append(all, listed{c})
	}
	for _, name := range slices.Compact([]string{t.Env["DISPLAY"], os.Getenv("DISPLAY")}) {
		if name != "" {
			all = append(all, xServer{name})
		}
	}
	return all
}

func compositor(t session.Terminal) lister {
	if socket := variable(t, "SWAYSOCK"); socket != "" {
		return sway{socket}
	}
	if variable(t, "WAYLAND_DISPLAY") != "" && strings.Contains(variable(t, "XDG_CURRENT_DESKTOP"), "GNOME") {
		return gnome{}
	}
	return nil
}

// Check says why no window can be raised on this desktop.
func Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if c := compositor(session.Terminal{}); c != nil {
		_, err := c.list(ctx)
		return err
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		return message.New("compositor_unknown", "of the Wayland compositors, only sway and GNOME are known")
	}
	d, err := x11.Open(os.Getenv("DISPLAY"))
	if err == nil {
		d.Close()
	}
	return err
}
