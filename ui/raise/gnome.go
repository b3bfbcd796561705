//go:build !darwin && !windows

package raise

import (
	"context"
	"encoding/json"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/ui/bus"
	gnomeshell "agentdeck/ui/gnome"
)

// gnome lets no program raise a window, but through an extension.
type gnome struct{}

// gnomeExtensions have the same two methods. The first is our own, and the second is Window Calls.
var gnomeExtensions = []struct {
	service, iface string
	path           dbus.ObjectPath
}{
	{service: gnomeshell.Service, iface: gnomeshell.Service, path: gnomeshell.Path},
	{service: "org.gnome.Shell", iface: "org.gnome.Shell.Extensions.Windows", path: "/org/gnome/Shell/Extensions/Windows"},
}

func (g gnome) list(ctx context.Context) ([]window, error) {
	var text string
	if err := g.call(ctx, "List", nil, &text); err != nil {
		return nil, gnomeshell.WhyAbsent()
	}
	var windows []window
	if err := json.Unmarshal([]byte(text), &windows); err != nil {
		return nil, message.New("windows_unreadable", "the desktop's list of windows cannot be read: {cause}", err)
	}
	return windows, nil
}

func (g gnome) focus(ctx context.Context, id uint64) error {
	return g.call(ctx, "Activate", []any{uint32(id)})
}

// call calls a method of the first extension that answers.
func (gnome) call(ctx context.Context, method string, args []any, results ...any) error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	for _, e := range gnomeExtensions {
		call := conn.Object(e.service, e.path).CallWithContext(ctx, e.iface+"."+method, dbus.FlagNoAutoStart, args...)
		err = call.Store(results...)
		if err == nil {
			return nil
		}
	}
	return err
}
