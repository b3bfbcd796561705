//go:build e2e && linux

package e2e

import (
	"slices"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestFocusRaisesTheRightOfTwoXterms(t *testing.T) {
	for name, open := range map[string]func(*desktop, string) window{
		"tmux": func(d *desktop, class string) window {
			return d.attach(class, d.StandIn(providertest.Options{}).Pane)
		},
		"bare": func(d *desktop, class string) (w window) {
			d.StandIn(d.inXterm(class, &w))
			return w
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesktop(t)
			d.StartApp("daemon")
			first := open(d, "First")
			d.AwaitState("claude-1", session.Idle)
			second := open(d, "Second")
			d.AwaitState("claude-2", session.Idle)
			focus := func(how, id string, want window) {
				d.RunProgram(d.Program, "focus", id)
				if got := d.active(); got != want || !slices.Contains(d.search("--class", "First|Second"), want) {
					t.Fatalf("%s: window %s has the focus, want %s, and visible", how, got, want)
				}
			}

			focus("covered", "claude-1", first)
			focus("covered in turn", "claude-2", second)
			d.xdotool("windowminimize", "--sync", first)
			focus("minimised", "claude-1", first)
			d.xdotool("set_desktop_for_window", second, 2)
			d.Wait("the window to leave", func() bool { return len(d.search("--class", "Second")) == 0 })
			focus("on another desktop", "claude-2", second)
			if got := d.xdotool("get_desktop"); got != "2" {
				t.Errorf("desktop %s shows, want 2: the window was moved", got)
			}
		})
	}
}

func TestTheHotkeyVisitsEachAlertAndComesBack(t *testing.T) {
	d := newDesktop(t)
	d.StartApp("--hidden")
	inTmux := d.StandIn(providertest.Options{})
	d.AwaitState("claude-1", session.Idle)
	var bareWindow window
	bare := d.StandIn(d.inXterm("Bare", &bareWindow))
	mine := d.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}")
	tmuxWindow := d.attach("Tmux", mine)
	editor := d.xterm("Editor", "sh")
	bare.Set(session.NeedsInput)
	inTmux.Set(session.NeedsApproval)
	d.Await("two alerts", func(s deck.Status) bool { return len(s.Alerts) == 2 })

	press := func(want window, pane string) {
		t.Helper()
		d.xdotool("key", "ctrl+alt+j")
		d.awaitActive(want)
		if got := d.viewedPanes(); !slices.Equal(got, []string{pane}) {
			t.Fatalf("tmux shows %v, want %s", got, pane)
		}
	}
	press(tmuxWindow, inTmux.Pane)
	d.xdotool("key", "Num_Lock")
	press(bareWindow, inTmux.Pane)
	press(editor, mine)
	if typed := inTmux.Typed() + bare.Typed(); typed != "" {
		t.Errorf("the agents were sent %q", typed)
	}
}

func TestFocusOpensATerminalWhereNoneIsAttached(t *testing.T) {
	d := newDesktop(t)
	d.Setenv("TERMINAL", "xterm")
	d.StartApp("daemon")
	agent := d.StandIn(providertest.Options{})
	d.Tmux("new-session", "-d")
	d.AwaitState("claude-1", session.Idle)
	for _, want := range []string{"claude-1: Terminal opened", "claude-1: Focused"} {
		if got := d.RunProgram(d.Program, "focus", "claude-1"); got != want || !slices.Equal(d.viewedPanes(), []string{agent.Pane}) {
			t.Fatalf("said %q, and tmux shows %v", got, d.viewedPanes())
		}
		d.awaitActive(d.awaitWindow("--class", "^XTerm$"))
	}
}
