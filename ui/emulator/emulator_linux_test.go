package emulator

import (
	"errors"
	"os"
	"slices"
	"testing"

	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

func TestTheEmulatorGetsEachWordWhole(t *testing.T) {
	said := uitest.Programs(t, map[string]string{"wezterm": `echo "[$TMUX]" >>"$SAID"`, "xterm": "", "mine": ""})
	t.Setenv("TMUX", "outer")
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("DISPLAY", "")
	if err := Open("tmux"); !errors.Is(err, ErrNoDesktop) {
		t.Errorf("with no display: %v", err)
	}
	t.Setenv("DISPLAY", ":none")
	for chosen, want := range map[string]string{"": "wezterm|start|--|tmux|a b;$(c)|\n[]\n", "mine": "mine|-e|tmux|a b;$(c)|\n"} {
		t.Setenv("TERMINAL", chosen)
		os.Remove(os.Getenv("SAID"))
		if err := Open("tmux", "a b;$(c)"); err != nil {
			t.Fatal(err)
		}
		testwait.Until(t, want, func() bool { return said() == want })
	}
}

func TestAMacOpensTheTerminalThatIsRunning(t *testing.T) {
	t.Setenv("TERMINAL", "")
	t.Setenv("SSH_CONNECTION", "")
	for running, want := range map[string]string{"com.googlecode.iterm2": inITerm, "net.kovidgoyal.kitty": "net.kovidgoyal.kitty", "none": inTerminalApp} {
		uitest.Programs(t, map[string]string{"lsappinfo": `[ "$2" != bundleid=` + running + ` ] || echo ASN:0x0-0x1`})
		if words, err := opener("darwin"); err != nil || !slices.Contains(words, want) {
			t.Errorf("beside %s: %q, %v", running, words, err)
		}
	}
}
