package tmux

import (
	"strings"
	"testing"

	"agentdeck/providers/terminal"
)

func FuzzAnyScreenCanBeGuarded(f *testing.F) {
	f.Add("\x1b[7m试\x1b[0;2mit\x1b]8;;a\x1b\\ \x0e│\x0f#{a},\n\x1b[38;5;2m> ", uint8(0))
	f.Fuzz(func(t *testing.T, styled string, row uint8) {
		v := terminal.NewView("%1", "", styled)
		if len(v.Screen) != len(v.Solid) {
			t.Errorf("%q is solid as %q", v.Screen, v.Solid)
		}
		if guard := strings.Join(guard(v, int(row), "act"), " "); strings.ContainsAny(guard, "!\"'()\\\n\x1b") {
			t.Errorf("the screen's text is in %q", guard)
		}
	})
}
