//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// awaitKeyboardAt presses a key until it reaches the agent. A terminal may drop keys just after it is raised.
func (d *desktop) awaitKeyboardAt(agent *providertest.StandIn, key string) {
	d.T.Helper()
	d.Wait("the key "+key+" to reach the agent", func() bool {
		d.xdotool("key", key)
		return strings.Contains(agent.Typed(), key)
	})
}

func TestFocusLandsOnTheTab(t *testing.T) {
	for name, start := range terminals {
		t.Run(name, func(t *testing.T) {
			d := newDesktop(t)
			inTab := providertest.Options{Open: start(d)}
			d.StartApp("daemon")
			first := d.StandIn(inTab)
			d.AwaitState("claude-1", session.Idle)
			second := d.StandIn(inTab)
			d.AwaitState("claude-2", session.Idle)

			for _, step := range []struct {
				id, key      string
				agent, other *providertest.StandIn
			}{{"claude-1", "x", first, second}, {"claude-2", "y", second, first}} {
				d.xterm("Over"+step.key, "sh")
				if said := d.RunProgram(d.Program, "focus", step.id); said != step.id+": Focused" {
					t.Fatalf("focus said %q", said)
				}
				d.awaitKeyboardAt(step.agent, step.key)
				if strings.Contains(step.other.Typed(), step.key) {
					t.Errorf("after Focus on %s, a key went to the other agent", step.id)
				}
				d.screenshot(name + "-" + step.id)
			}
		})
	}
}

func TestFocusSaysWhenItReachedOnlyTheWindow(t *testing.T) {
	d := newDesktop(t)
	d.Need("kitty")
	d.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
	d.StartApp("daemon")
	d.StandIn(providertest.Options{Open: func(script string) {
		d.Write("tabs", []byte("launch sh "+script+"\nnew_tab\nlaunch sh\nfocus\n"))
		d.SpawnProgram("kitty", "--session", d.Home+"/tabs")
	}})
	kitty := d.awaitWindow("--class", "^kitty$")
	d.AwaitState("claude-1", session.Idle)
	d.xterm("Over", "sh")
	said := d.RunProgram(d.Program, "focus", "claude-1")
	if !strings.Contains(said, "Window raised") || !strings.Contains(said, "allow_remote_control") || d.active() != kitty {
		t.Errorf("focus said %q, and window %s is in front, want %s", said, d.active(), kitty)
	}
}
