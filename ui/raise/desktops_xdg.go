//go:build !darwin && !windows

package raise

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	gnomeshell "agentdeck/ui/gnome"
	"agentdeck/ui/x11"
)

// desktops lists where the terminal may be. A compositor comes first, since it knows XWayland's windows too.
func desktops(t session.Terminal) (all []desktop) {
	if c := compositor(t); c != nil {
		all = append(all, listed{lister: c})
	}
	for _, name := range slices.Compact([]string{t.Env["DISPLAY"], os.Getenv("DISPLAY")}) {
		if name != "" {
			all = append(all, xServer{name: name})
		}
	}
	return all
}

// compositor returns the terminal's, if it is a known one. Variables outlive a login in a tmux server, so the desktop's name counts first.
func compositor(t session.Terminal) lister {
	names := variable(t, "XDG_CURRENT_DESKTOP")
	wayland := variable(t, "WAYLAND_DISPLAY") != ""
	switch {
	case wayland && gnomeshell.Named(names):
		return gnome{}
	case wayland && slices.Contains(strings.Split(names, ":"), "KDE"):
		return kwin{}
	}
	if socket := variable(t, "SWAYSOCK"); socket != "" {
		return sway{socket: socket}
	}
	if signature := variable(t, "HYPRLAND_INSTANCE_SIGNATURE"); signature != "" {
		return hyprland{signature: signature}
	}
	if socket := variable(t, "NIRI_SOCKET"); socket != "" {
		return niri{socket: socket}
	}
	if wayland {
		return unknownCompositor{}
	}
	return nil
}

type unknownCompositor struct{}

var errUnknownCompositor = message.New("compositor_unknown", "AgentDeck cannot raise windows on this Wayland desktop: set focus.command")

func (unknownCompositor) list(context.Context) ([]window, error) { return nil, errUnknownCompositor }
func (unknownCompositor) focus(context.Context, uint64) error    { return errUnknownCompositor }

// outputJSON runs a compositor's own command, and decodes what it printed.
func outputJSON[T any](ctx context.Context, env []string, into *T, program string, args ...string) error {
	text, err := outputWith(ctx, env, program, args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return message.New("program_failed", "{program}: {cause}", program, err)
	}
	return nil
}

// Check says why no window can be raised on this desktop.
func Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if c := compositor(session.Terminal{}); c != nil {
		_, err := c.list(ctx)
		return err
	}
	return x11.Check()
}
