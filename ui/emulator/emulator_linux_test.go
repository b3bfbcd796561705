package emulator

import (
	"errors"
	"os"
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
