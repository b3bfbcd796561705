package raise

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// emulator is a terminal emulator, an editor or an app that can bring one of its tabs forward.
type emulator interface {
	// shows reports whether the terminal is one of its own. Variables are inherited, so the program decides.
	shows(session.Terminal) bool
	// selectTab makes the terminal's tab the one on show in its window.
	selectTab(context.Context, session.Terminal) (selection, error)
}

// selection is what an emulator knows of the window of a tab that it has selected.
type selection struct {
	// title is a part of that window's title, by which it is told from the emulator's others.
	title string
	// windowless is set if the tab is in no window that could be found, such as a browser's.
	windowless bool
	// raised is set if the emulator has spent an activation token to raise its own window.
	raised bool
	// restore, if not nil, is called once the window has been looked for.
	restore func()
}

// emulators is the one list. A new one is a file in this package, and a line here.
func emulators() []emulator {
	return []emulator{kitty{}, wezTerm{}, konsole{}, gnomeTerminal{}, ghostty{}, warp{}, vsCode{}, linkedApp{}}
}

// tabless names the emulators whose windows each hold one terminal, though one process may have several.
var tabless = []string{"alacritty", "foot", "urxvtd"}

var errNoTabs = message.New("tabs_unknown", "this terminal offers no way to pick a tab")

// Outcome is how far [Focus] got.
type Outcome struct {
	// Window says why the window was not raised, and Tab why it may show another tab.
	Window, Tab error
	// TabSelected is set if the emulator was asked for the tab, and agreed.
	TabSelected bool
}

// Focus brings the terminal's tab and window forward, and returns once the window has the focus.
// Once the tab is selected it calls raiseFirst, which reports whether it has raised the window in a way of its own.
func Focus(ctx context.Context, t session.Terminal, raiseFirst func() bool) Outcome {
	selected, tabErr := selectTab(ctx, t)
	if selected.restore != nil {
		defer selected.restore()
	}
	outcome := Outcome{Tab: tabErr, TabSelected: tabErr == nil}
	if raiseFirst() {
		if t.OnlyTab || runs(t, tabless...) {
			outcome.Tab = nil
		}
		return outcome
	}
	if selected.windowless {
		return outcome
	}
	t.WindowTitle = selected.title
	if selected.raised {
		_ = Window(ctx, t) // in case the desktop refused the token
		return outcome
	}
	outcome.Window = Window(ctx, t)
	if outcome.Tab != nil && windowShowsTab(ctx, t) {
		outcome.Tab = nil
	}
	return outcome
}

func selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	for _, e := range emulators() {
		if e.shows(t) {
			return e.selectTab(ctx, t)
		}
	}
	return selection{}, errNoTabs
}

// windowShowsTab reports whether raising the terminal's window is enough to show it.
func windowShowsTab(ctx context.Context, t session.Terminal) bool {
	if app := macApp(ctx, t); app != "" {
		return t.OnlyTab || t.TTY != "" && tabScripts[app] != ""
	}
	if runs(t, tabless...) {
		return true
	}
	// A program with no window, such as sudo, may have made the terminal, and the real one may have tabs.
	return t.OnlyTab && ask(ctx, func(ctx context.Context) bool { return anyWindowHasTitle(ctx, t, "") })
}

// runs reports whether the terminal's emulator is one of the named programs.
func runs(t session.Terminal, names ...string) bool {
	return program(t, names...) != ""
}

// program returns the path of the terminal's emulator, if that is one of the named programs.
func program(t session.Terminal, names ...string) string {
	for _, path := range t.Programs {
		name := strings.TrimSuffix(filepath.Base(path), ".exe")
		name = strings.TrimSuffix(strings.TrimPrefix(name, "."), "-wrapped") // as Nix has it
		if slices.Contains(names, name) {
			return path
		}
	}
	return ""
}
