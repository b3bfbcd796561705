//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
	"agentdeck/ui/gnome"
)

// wayland is a compositor that fills the rig's X display, through which the test has its mouse, keyboard and screen.
// Nothing that runs on it has DISPLAY, so each window is a native one.
type wayland struct {
	*desktop
	name string
	// xEnv is the environment that reaches the X display.
	xEnv []string
	// banner and panel are where notifications and tray icons show.
	banner, panel image.Rectangle
	// terminal opens a window that runs a script.
	terminal func(script string)
	agent    *providertest.Agent
}

// TestWayland runs in the system that make e2e-desktops makes.
func TestWayland(t *testing.T) {
	run := func(name string, play func(*wayland)) {
		t.Run(name, func(t *testing.T) {
			w := newWayland(t, name)
			defer w.screenshot(name + "-end")
			play(w)
		})
	}
	run("gnome-bare", func(w *wayland) {
		w.startGnome()
		w.startAgent()
		w.StartApp("--hidden")
		w.reaches("a click", w.clickNotification)

		turn := w.askBehindAnotherWindow()
		if said := w.Run("focus", "claude-1"); !strings.Contains(said, "run agentdeck setup gnome") {
			w.T.Errorf("with no extension, focus said %q", said)
		}
		if alerts := w.Status().Alerts; len(alerts) != 1 || alerts[0].Hushed {
			w.T.Errorf("a Focus that raised nothing left the alerts %+v", alerts)
		}
		w.clickNotification()
		w.approve(turn)
	})
	run("gnome", func(w *wayland) {
		const withTray = "['ubuntu-appindicators@ubuntu.com']"
		w.RunProgram("gsettings", "set", "org.gnome.shell", "enabled-extensions", withTray)
		w.Run("setup", "gnome", "--yes")
		w.startGnome()
		w.everyWayReaches()

		w.Run("uninstall", "--yes")
		w.awaitService(gnome.Service, false)
		left, _ := os.ReadDir(filepath.Join(w.Home, ".local/share/gnome-shell/extensions")) // missing is empty
		if enabled := w.RunProgram("gsettings", "get", "org.gnome.shell", "enabled-extensions"); enabled != withTray || len(left) > 0 {
			w.T.Errorf("uninstall left the files %v, and the extensions %s", left, enabled)
		}
	})
	run("gnome-awake", (*wayland).keepsGnomeAwake)
	run("plasma", func(w *wayland) {
		w.startPlasma()
		w.everyWayReaches()
	})
}

func newWayland(t *testing.T, name string) *wayland {
	w := &wayland{desktop: &desktop{rig: newRig(t)}, name: name}
	w.Need("gnome-shell", "kwin_wayland")
	w.startX()
	w.xEnv = slices.Clone(w.Env)
	w.Env = slices.DeleteFunc(w.Env, func(v string) bool {
		return strings.HasPrefix(v, "DISPLAY=") || strings.HasPrefix(v, "GSETTINGS_BACKEND=")
	})
	// As the packages install it.
	entry, err := os.ReadFile("../../packaging/agentdeck.desktop")
	w.Must(err)
	w.Write(".local/share/applications/agentdeck.desktop", entry)
	w.Must(os.Symlink(w.Program, filepath.Join(w.Root, "bin", "agentdeck")))

	systemBus := "unix:path=" + filepath.Join(w.Root, "run", "system-bus")
	w.SpawnProgram("dbus-daemon", "--session", "--address", systemBus)
	w.Setenv("DBUS_SYSTEM_BUS_ADDRESS", systemBus)
	w.Setenv("XDG_SESSION_TYPE", "wayland")
	w.Setenv("WAYLAND_DISPLAY", "wayland-0")
	w.SpawnProgram("dbus-daemon", "--session", "--address", w.busAddress())
	w.bus = w.connect()
	return w
}

// startCompositor starts a program on the X display, and has the services that the bus starts know of the desktop.
func (w *wayland) startCompositor(desktop string, command ...string) *apptest.Process {
	w.Setenv("XDG_CURRENT_DESKTOP", desktop)
	w.RunProgram("dbus-update-activation-environment", "--all")
	display := w.xEnv[slices.IndexFunc(w.xEnv, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })]
	compositor := w.SpawnProgram("env", append([]string{"-u", "WAYLAND_DISPLAY", display}, command...)...)
	w.T.Cleanup(func() {
		if w.T.Failed() {
			w.T.Logf("the compositor printed:\n%s", compositor.Printed())
		}
	})
	return compositor
}

func (w *wayland) startGnome() {
	w.RunProgram("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "999")
	w.RunProgram("gsettings", "set", "org.gnome.desktop.interface", "enable-animations", "false")
	size := fmt.Sprintf("MUTTER_DEBUG_DUMMY_MODE_SPECS=%dx%d", screenWidth, screenHeight)
	compositor := w.startCompositor("GNOME", size, "gnome-shell", "--nested", "--wayland", "--no-x11", "--wayland-display", "wayland-0")
	w.Wait("GNOME Shell to start", func() bool { return strings.Contains(compositor.Printed(), "GNOME Shell started") })
	w.awaitService("org.freedesktop.Notifications", true)
	shell := w.bus.Object("org.gnome.Shell", "/org/gnome/Shell")
	inOverview := func() (active bool) {
		w.Must(shell.StoreProperty("org.gnome.Shell.OverviewActive", &active))
		return active
	}
	w.Wait("the overview that follows a login", inOverview)
	w.input("mousemove", screenWidth-100, screenHeight/2)
	w.Wait("the overview to close", func() bool {
		w.input("key", "Escape", "sleep", 1)
		return !inOverview()
	})
	w.banner = image.Rect(screenWidth/4, 34, screenWidth*3/4, 130)
	w.panel = image.Rect(screenWidth*3/4, 0, screenWidth, 32)
	w.terminal = func(script string) { w.RunProgram("gnome-terminal", "--window", "--", "sh", script) }
}

// keepsGnomeAwake asks GNOME's own session manager what is held off, as its power daemon does before it suspends.
func (w *wayland) keepsGnomeAwake() {
	w.Write(".config/gnome-session/sessions/bare.session", []byte("[GNOME Session]\nName=Bare\n"))
	w.SpawnProgram("/usr/libexec/gnome-session-binary", "--session", "bare", "--autostart", w.Dir, "--disable-acceleration-check")
	w.awaitService("org.gnome.SessionManager", true)
	lists := func(want string) {
		w.Wait("the session manager to list "+want, func() bool { return w.RunProgram("gnome-session-inhibit", "--list") == want })
	}
	const held, free = "AgentDeck: Coding agents are running (suspend)", "No inhibitors"

	w.Configure("desktop.keep_awake = true")
	agent := w.Start(providertest.Claude(), providertest.Options{})
	app := w.StartApp("daemon")
	startTurn := func() *mockmodel.Turn {
		w.Await("the agent to be at rest", claudeRests)
		lists(free)
		turn := agent.Turn(mockmodel.Slow)
		w.Run("queue", "claude-1", turn.Prompt)
		lists(held)
		return turn
	}
	startTurn().Release()
	startTurn()
	app.Kill()
	lists(free)
}

func claudeRests(s deck.Status) bool {
	return s.Find("claude-1") != nil && session.AtRest.Has(s.Find("claude-1").State)
}

func (w *wayland) startPlasma() {
	w.Setenv("KDE_SESSION_VERSION", "6")
	w.Setenv("KDE_FULL_SESSION", "true")
	w.Setenv("XDG_MENU_PREFIX", "plasma-")
	w.Setenv("QT_QUICK_BACKEND", "software")
	w.startCompositor("KDE", "KWIN_COMPOSE=Q", "kwin_wayland", "--no-lockscreen", "--socket", "wayland-0",
		"--width", fmt.Sprint(screenWidth), "--height", fmt.Sprint(screenHeight))
	w.awaitService("org.kde.KWin", true)
	w.SpawnProgram("kded6")
	w.SpawnProgram("plasmashell")
	w.awaitService("org.freedesktop.Notifications", true)
	w.input("mousemove", screenWidth-100, screenHeight/2)
	w.banner = image.Rect(screenWidth*2/3, screenHeight*2/3, screenWidth, screenHeight-60)
	w.panel = image.Rect(screenWidth/2, screenHeight-56, screenWidth, screenHeight)
	w.terminal = func(script string) { w.SpawnProgram("konsole", "-e", "sh", script) }
}

// input is xdotool on the display that the compositor fills.
func (w *wayland) input(args ...any) {
	w.T.Helper()
	native := w.Env
	w.Env = w.xEnv
	defer func() { w.Env = native }()
	w.xdotool(args...)
}

// startAgent starts a real Claude Code in a terminal, under the relay so that it can be given prompts.
func (w *wayland) startAgent() {
	w.agent = w.Start(providertest.Claude(), providertest.Options{Open: w.underRelay(w.terminal)})
}

func (w *wayland) everyWayReaches() {
	w.awaitService(trayHost, true)
	w.startAgent()
	app := w.StartApp("--hidden")
	w.reaches("a click", w.clickNotification)
	w.reaches("the tray", func() {
		w.clickIcon(w.panel)
		w.input("sleep", 3, "key", "Down", "sleep", 1)
		w.screenshot(w.name + "-tray-menu")
		w.input("key", "Return")
	})
	w.reaches("the command", func() {
		if said := w.Run("focus", "claude-1"); said != "claude-1: Focused\n" {
			w.T.Errorf("focus said %q", said)
		}
	})
	hotkey := func() { w.input("key", "ctrl+alt+j") }
	w.reaches("the hotkey", hotkey)
	app.Stop()
	w.StartApp("--hidden")
	w.reaches("the hotkey after a restart", hotkey)
}

// reaches has the agent ask for an approval behind another window. After the gesture, Enter must approve it.
func (w *wayland) reaches(way string, gesture func()) {
	w.T.Helper()
	turn := w.askBehindAnotherWindow()
	name := w.name + "-" + strings.ReplaceAll(way, " ", "-")
	w.screenshot(name + "-before")
	gesture()
	w.Await("the alert to go silent after "+way, func(s deck.Status) bool { return len(s.Alerts) == 1 && s.Alerts[0].Hushed })
	time.Sleep(time.Second) // until it is drawn
	w.screenshot(name + "-after")
	w.approve(turn)
}

// askBehindAnotherWindow returns once the approval is notified, and another window provably has the keyboard.
func (w *wayland) askBehindAnotherWindow() *mockmodel.Turn {
	w.T.Helper()
	w.Await("the agent to be at rest", claudeRests)
	typed := filepath.Join(w.Home, "typed")
	w.Must(os.RemoveAll(typed))
	w.Write("cover.sh", []byte("echo 'Another window'; while read -r _; do touch ~/typed; done\n"))
	w.terminal(filepath.Join(w.Home, "cover.sh"))
	w.Wait("the other window to have the keyboard", func() bool {
		w.input("key", "Return", "sleep", 0.5)
		_, err := os.Stat(typed)
		return err == nil
	})
	turn := w.agent.Turn(mockmodel.Bash)
	w.Run("queue", "claude-1", turn.Prompt)
	w.awaitAlert("claude-1", session.NeedsApproval)
	w.awaitIconIn(w.banner)
	return turn
}

func (w *wayland) approve(turn *mockmodel.Turn) {
	w.T.Helper()
	w.Wait("Enter to reach the agent", func() bool {
		w.input("key", "Return", "sleep", 1)
		_, err := os.Stat(turn.Proof)
		return err == nil
	})
}

// awaitIconIn returns the middle of the icon of an approval, once that shows in the area.
func (w *wayland) awaitIconIn(area image.Rectangle) image.Point {
	w.T.Helper()
	var icon image.Rectangle
	w.Wait(fmt.Sprint("the icon of an approval in ", area), func() bool {
		icon = extent(w.grab(area), approvalIcon)
		return icon.Dx() > 6
	})
	return icon.Min.Add(icon.Size().Div(2))
}

func (w *wayland) clickIcon(area image.Rectangle) {
	w.T.Helper()
	at := w.awaitIconIn(area)
	w.input("mousemove", at.X, at.Y, "sleep", 0.5, "click", 1)
}

// clickNotification clicks on its words, which are beside its icon.
func (w *wayland) clickNotification() {
	w.T.Helper()
	at := w.awaitIconIn(w.banner)
	towardsMiddle := (w.banner.Min.X+w.banner.Max.X)/2 - at.X
	w.input("mousemove", at.X+towardsMiddle/2, at.Y)
	w.Wait("the notification to take a click", func() bool {
		w.input("sleep", 1, "click", 1, "sleep", 3)
		return extent(w.grab(w.banner), approvalIcon).Empty()
	})
	w.input("mousemove", screenWidth-100, screenHeight/2)
}
