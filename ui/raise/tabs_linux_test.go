package raise

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/session"
	"agentdeck/ui/bus"
	"agentdeck/ui/uitest"
)

// The programs in this file cannot be installed for tests, so stand-ins answer as their makers document.

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestWezTermIsAskedThroughItsOwnSocket(t *testing.T) {
	said := uitest.Programs(t, map[string]string{
		"wezterm": `echo "$WEZTERM_UNIX_SOCKET" >>"$SAID"; echo '[{"pane_id":3,"title":"other"},{"pane_id":7,"title":"shop"}]'`,
	})
	cli, err := exec.LookPath("wezterm")
	if err != nil {
		t.Fatal(err)
	}
	selected, err := selectTab(t.Context(), session.Terminal{
		Programs: []string{cli + "-gui"},
		Env:      map[string]string{"WEZTERM_PANE": "7", "WEZTERM_UNIX_SOCKET": "/run/gui", "KITTY_WINDOW_ID": "1"},
	})
	const want = "wezterm|cli|--no-auto-start|activate-pane|--pane-id|7|\n/run/gui\nwezterm|cli|--no-auto-start|list|--format|json|\n/run/gui\n"
	if err != nil || selected.title != "shop" || said() != want {
		t.Errorf("title %q and %v, after\n%s", selected.title, err, said())
	}
}

func TestInheritedVariablesSelectNoTab(t *testing.T) {
	said := uitest.Programs(t, map[string]string{"wezterm": "", "xdg-open": ""})
	_, err := selectTab(t.Context(), session.Terminal{
		Programs: []string{"/usr/bin/xterm"},
		Env:      map[string]string{"WEZTERM_PANE": "7", "WARP_FOCUS_URL": "warp://session/1", "KITTY_LISTEN_ON": "unix:@kitty", "KITTY_WINDOW_ID": "1"},
	})
	if !errors.Is(err, errNoTabs) || said() != "" {
		t.Errorf("%v, after\n%s", err, said())
	}
}

func TestLinksAreOpened(t *testing.T) {
	for link, terminal := range map[string]session.Terminal{
		"warp://session/1":    {Programs: []string{"/opt/warpdotdev/warp-terminal/warp"}, Env: map[string]string{"WARP_FOCUS_URL": "warp://session/1"}},
		"app://threads/1":     {App: session.DesktopApp, Link: "app://threads/1"},
		"https://example.com": {App: session.RemoteControl, Link: "https://example.com"},
	} {
		said := uitest.Programs(t, map[string]string{"xdg-open": ""})
		selected, err := selectTab(t.Context(), terminal)
		if err != nil || said() != "xdg-open|"+link+"|\n" || selected.windowless != (terminal.App == session.RemoteControl) {
			t.Errorf("%s: %+v and %v, after\n%s", link, selected, err, said())
		}
	}
}

func TestAForkOfVSCodeIsAskedOnlyForAFolderThatItHasOpen(t *testing.T) {
	root := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", root)
	write(t, root+"/fork/resources/app/product.json", `{"nameShort":"Fork","applicationName":"fork","urlProtocol":"fork"}`)
	write(t, root+"/Fork/User/globalStorage/storage.json",
		`{"backupWorkspaces":{"folders":[{"folderUri":"file:///src"},{"folderUri":"file:///src/my%20shop"},{"folderUri":"vscode-remote://x/elsewhere"}]}}`)
	for _, c := range []struct {
		dir, link, want string
		reachesTab      bool
	}{
		{"/src/my shop/api", "", "fork|/src/my shop|\n", false},
		{"/src/my shop", "vscode://x/open?session=1", "fork|/src/my shop|\nxdg-open|fork://x/open?session=1|\n", true},
		{"/src/my shopping", "", "fork|/src|\n", false},
		{"/elsewhere", "vscode://x/open?session=1", "", false},
	} {
		said := uitest.Programs(t, map[string]string{"fork": "", "xdg-open": ""})
		_, err := selectTab(t.Context(), session.Terminal{Programs: []string{"/bin/sh", root + "/fork/fork"}, Dir: c.dir, Link: c.link})
		if said() != c.want || (err == nil) != c.reachesTab {
			t.Errorf("%s: %v, after\n%s", c.dir, err, said())
		}
	}
}

// gtkActions takes the actions of a GTK application.
type gtkActions chan []dbus.Variant

func (a gtkActions) Activate(name string, arguments []dbus.Variant, _ map[string]dbus.Variant) *dbus.Error {
	a <- append(arguments, dbus.MakeVariant(name))
	return nil
}

func TestGhosttyPresentsTheSurfaceIfItOwnsTheBusName(t *testing.T) {
	uitest.Bus(t)
	conn, err := bus.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	actions := make(gtkActions, 2)
	if err := conn.Export(actions, "/com/mitchellh/ghostty", "org.gtk.Actions"); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.RequestName("com.mitchellh.ghostty", 0); err != nil {
		t.Fatal(err)
	}
	terminal := session.Terminal{Programs: []string{"/usr/bin/ghostty"}, Emulator: 1, Env: map[string]string{"GHOSTTY_SURFACE_ID": "0x00000000000000ff"}}
	if _, err := selectTab(t.Context(), terminal); err == nil {
		t.Error("another Ghostty was asked")
	}
	terminal.Emulator = os.Getpid()
	if _, err := selectTab(t.Context(), terminal); err != nil {
		t.Fatal(err)
	}
	if got := <-actions; got[0].Value() != uint64(255) || got[1].Value() != "present-surface" {
		t.Errorf("it was asked for %v", got)
	}
}
