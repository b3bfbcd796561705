package raise

import (
	"context"
	"crypto/rand"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/ui/bus"
)

// gnomeTerminal is one process for all its windows, and names none of them to the programs inside.
// So the tab gets a title of its own for a moment, which its window takes if the tab is on show.
type gnomeTerminal struct{}

// titleWithin is how long a window may take to show a new title.
const titleWithin = 1500 * time.Millisecond

const saveTitle, restoreTitle = "\x1b[22;2t", "\x1b[23;2t"

var errTabHidden = message.New("gnome_terminal_tab_hidden", "this version of GNOME Terminal offers no way to pick a tab")

func (gnomeTerminal) shows(t session.Terminal) bool { return runs(t, "gnome-terminal-server") }

func (g gnomeTerminal) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	selectErr := g.activateResult(ctx, t)
	if selectErr == nil && t.ActivationToken != "" {
		return selection{raised: true}, nil
	}
	if t.OnlyTab {
		return selection{}, selectErr
	}
	tty, err := os.OpenFile(t.TTY, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return selection{}, err
	}
	mark := "AgentDeck " + rand.Text()[:6]
	_, _ = tty.WriteString(saveTitle + ansi.SetWindowTitle(mark)) // if that fails, no window shows it
	selected := selection{restore: func() {
		_, _ = tty.WriteString(restoreTitle) // the terminal may have closed
		_ = tty.Close()
	}}

	ctx, cancel := context.WithTimeout(ctx, titleWithin)
	defer cancel()
	if await(ctx, func() bool { return anyWindowHasTitle(ctx, t, mark) }) == nil {
		selected.title = mark
		return selected, nil
	}
	if selectErr != nil {
		return selected, errTabHidden
	}
	return selected, nil
}

// activateResult selects the tab as a search in GNOME's overview would.
func (gnomeTerminal) activateResult(ctx context.Context, t session.Terminal) error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	if t.ActivationToken != "" { // it keeps the token for the window that it shows next
		app := conn.Object(t.Env["GNOME_TERMINAL_SERVICE"], "/org/gnome/Terminal")
		if err := app.CallWithContext(ctx, "org.freedesktop.Application.Activate", 0, platformData(t)).Err; err != nil {
			return err
		}
	}
	id := strings.ReplaceAll(path.Base(t.Env["GNOME_TERMINAL_SCREEN"]), "_", "-")
	search := conn.Object(t.Env["GNOME_TERMINAL_SERVICE"], "/org/gnome/Terminal/SearchProvider")
	return search.CallWithContext(ctx, "org.gnome.Shell.SearchProvider2.ActivateResult", 0, id, []string{}, uint32(0)).Err
}

// platformData is what a call to a GTK application takes last. With a token, that application may raise its window.
func platformData(t session.Terminal) map[string]dbus.Variant {
	if t.ActivationToken == "" {
		return map[string]dbus.Variant{}
	}
	token := dbus.MakeVariant(t.ActivationToken)
	return map[string]dbus.Variant{"activation-token": token, "desktop-startup-id": token}
}
