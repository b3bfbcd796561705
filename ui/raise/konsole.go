package raise

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/ui/bus"
)

// konsole has an object on the session bus for each of its windows, and calls a tab a session.
type konsole struct{}

func (konsole) shows(t session.Terminal) bool { return runs(t, "konsole") }

func (konsole) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	service := t.Env["KONSOLE_DBUS_SERVICE"]
	tab := strings.TrimPrefix(t.Env["KONSOLE_DBUS_SESSION"], "/Sessions/")
	id, err := strconv.ParseInt(tab, 10, 32)
	if service == "" || err != nil {
		return selection{}, errNoTabs
	}
	conn, err := bus.Connect()
	if err != nil {
		return selection{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	// The tab may have been dragged out of the window that its variables name.
	windows, err := introspect.Call(conn.Object(service, "/Windows"))
	if err != nil {
		return selection{}, err
	}
	for _, node := range windows.Children {
		window := conn.Object(service, dbus.ObjectPath("/Windows/"+node.Name))
		var tabs []string
		if err := window.Call("org.kde.konsole.Window.sessionList", 0).Store(&tabs); err != nil {
			return selection{}, err
		}
		if slices.Contains(tabs, tab) {
			return selection{}, window.Call("org.kde.konsole.Window.setCurrentSession", 0, int32(id)).Err
		}
	}
	return selection{}, message.New("konsole_tab_missing", "no window of Konsole has that tab")
}
