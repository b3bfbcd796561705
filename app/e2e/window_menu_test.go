//go:build e2e && linux

package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

const amberPixel = 0xffc046

func (r *rig) awaitPrefs(what string, holds func(prefs.Prefs) bool) {
	r.T.Helper()
	r.Await(what, func(s deck.Status) bool { return holds(s.Prefs) })
}

func (d *desktop) awaitZoom(zoom int) {
	d.T.Helper()
	d.Wait("pixels "+strconv.Itoa(zoom)+" wide", func() bool { return d.awaitFrame().Dx() == zoom*screen.Width })
}

func (d *desktop) awaitNoWindow() {
	d.T.Helper()
	d.Wait("the window to go", func() bool { return len(d.search("--name", "^AgentDeck$")) == 0 })
}

// pidOf is zero for a window that has gone.
func (d *desktop) pidOf(w window) int {
	out, _ := d.Command("xdotool", "getwindowpid", w).Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return pid
}

func (d *desktop) kill(w window) { d.signal(w, syscall.SIGKILL) }

// signal returns the pid of the window's process.
func (d *desktop) signal(w window, sig syscall.Signal) int {
	pid := d.pidOf(w)
	if pid == 0 {
		d.T.Fatal("the window has no process")
	}
	d.Must(syscall.Kill(pid, sig))
	return pid
}

func TestTheListFocusesRenamesAndMutes(t *testing.T) {
	d := newDesktop(t)
	d.StartApp()
	d.xdotool("windowmove", d.deckWindow(), 600, 40)
	d.clickOn("Get started")
	var first, second window
	options := d.inXterm("First", &first)
	options.Dir = filepath.Join(d.Home, "billing")
	d.StandIn(options)
	d.AwaitState("claude-1", session.Idle)
	d.StandIn(d.inXterm("Second", &second))
	d.AwaitState("claude-2", session.Idle)

	d.activate(d.deckWindow())
	d.clickAt(d.readBeside("Go to it", d.read("billing")))
	d.awaitActive(first)

	d.activate(d.deckWindow())
	d.openMenuOf("billing")
	d.read("Rename…")
	d.screenshot("row-menu")
	d.clickOn("Rename…")
	d.read("Cancel")
	d.xdotool("type", "--delay", 50, "step 2")
	d.screenshot("renaming")
	d.xdotool("key", "Return")
	d.openMenuOf("step 2")
	d.clickOn("Mute its notifications")
	d.read("Muted")
	// Had the digit reached the deck, it would have selected the next session.
	d.Await("a mute and a name", func(s deck.Status) bool {
		return s.Sessions[0].Muted && s.Sessions[0].Title == "step 2" && s.Selected == "claude-1"
	})
	d.screenshot("list")
	d.xdotool("key", 2)
	d.awaitPage(deck.PageHome, "claude-2")

	unfolded := d.bounds(d.deckWindow()).Size()
	d.xdotool("key", "ctrl+d")
	d.Wait("the list to fold away", func() bool { return d.bounds(d.deckWindow()).Dy() < 300 })
	d.awaitFrame()
	d.screenshot("folded")
	d.xdotool("key", "ctrl+d")
	d.Wait("it to return", func() bool { return d.bounds(d.deckWindow()).Size() == unfolded })
}

func TestKillingTheWindowLosesNothing(t *testing.T) {
	d := newDesktop(t)
	d.startPanel()
	app := d.StartApp()
	d.awaitIcon(plainIcon)
	d.xdotool("windowmove", d.deckWindow(), 10, 60)
	other := d.xterm("Other", "sh")
	d.prefer(app, func(p prefs.Prefs) bool { return p.Scale == 2 }, "Display size", "2×")
	d.awaitZoom(2)
	d.prefer(app, func(p prefs.Prefs) bool { return p.Color == "amber" }, "Display colour", "Amber")
	d.lit = amberPixel
	d.prefer(app, func(p prefs.Prefs) bool { return p.OnTop }, "Keep on top")
	size := image.Pt(740, 520)
	d.xdotool("windowsize", "--sync", d.deckWindow(), size.X, size.Y)
	d.awaitPrefs("the size", func(p prefs.Prefs) bool { return p.Size != nil && *p.Size == prefs.Point(size) })
	d.xdotool("windowmove", "--sync", d.deckWindow(), 123, 234)
	d.awaitPrefs("the position", func(p prefs.Prefs) bool {
		return p.Position != nil && *p.Position == prefs.Point(d.bounds(d.deckWindow()).Min)
	})
	display := d.awaitFrame()

	asItWas := func() {
		t.Helper()
		d.Wait("the window to be as it was", func() bool { return d.awaitFrame() == display && d.bounds(d.deckWindow()).Size() == size })
		d.Wait("it to stay above a terminal", func() bool {
			d.activate(other)
			frame := d.frame()
			return enlarges(d.grab(display), display, &frame, d.lit)
		})
	}
	d.kill(d.deckWindow())
	d.awaitNoWindow()
	d.showWindow(app)
	asItWas()

	pid := d.signal(d.deckWindow(), syscall.SIGSTOP)
	d.Run() // which asks for the window, while that is on its way out
	d.Must(syscall.Kill(pid, syscall.SIGKILL))
	d.Wait("another window", func() bool {
		windows := d.search("--name", "^AgentDeck$")
		return len(windows) == 1 && d.pidOf(windows[0]) != pid
	})

	d.choose(app, func() bool { return !app.Running() }, "Quit")
	if app.Wait() != nil {
		t.Errorf("the app ended with %v", app.Wait())
	}
	d.StartApp()
	asItWas()
}

func TestTheLaterOfTheMenuAndTheConfigWins(t *testing.T) {
	const file = ".config/agentdeck/config.toml"
	d := newDesktop(t)
	d.Write(file, []byte("[desktop]\nscale = 2\n"))
	d.startPanel()
	app := d.StartApp()
	d.awaitIcon(plainIcon)
	d.xdotool("windowmove", d.deckWindow(), 10, 60)
	d.awaitZoom(2)

	scale := func(n int) func(prefs.Prefs) bool { return func(p prefs.Prefs) bool { return p.Scale == n } }
	d.prefer(app, scale(6), "Display size", "6×")
	d.awaitZoom(6)
	if text, _ := os.ReadFile(filepath.Join(d.Home, file)); string(text) != "[desktop]\nscale = 2\n" {
		t.Errorf("the config became %q", text)
	}
	d.Write(file, []byte("[desktop]\nscale = 4\n"))
	d.awaitZoom(4)
	d.prefer(app, scale(5), "Display size", "5×")
	d.awaitZoom(5)
	d.prefer(app, scale(4), "Reset to config: scale")
	d.awaitZoom(4)

	d.prefer(app, func(p prefs.Prefs) bool { return p.StartAtLogin }, "Start at login")
	if _, err := os.Stat(filepath.Join(d.Home, ".config/autostart/agentdeck.desktop")); err != nil {
		t.Error(err)
	}
}
