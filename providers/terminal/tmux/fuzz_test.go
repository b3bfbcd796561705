package tmux

import (
	"slices"
	"strings"
	"testing"
)

func FuzzRowsHoldAnyText(f *testing.F) {
	f.Add("a\tb\n", "#{x};\\037", "screen\n")
	f.Fuzz(func(t *testing.T, name, title, screen string) {
		format := newFormat("\x00a", "\x00b")
		row := strings.NewReplacer("\x00a", name, "\x00b", title).Replace(format.String()) + screen
		want := []string{name, title, screen}
		if rows, err := format.parse(row + row); err != nil || len(rows) != 2 || !slices.Equal(rows[0], want) || !slices.Equal(rows[1], want) {
			t.Errorf("got %q (%v)", rows, err)
		}
	})
}

func FuzzAnyScreenCanBeGuarded(f *testing.F) {
	f.Add("\x1b[7m试\x1b[0;2mit\x1b]8;;a\x1b\\ \x0e│\x0f#{a},\n\x1b[38;5;2m> ", uint8(0))
	f.Fuzz(func(t *testing.T, styled string, row uint8) {
		v := View{pane: "%1"}
		if v.Screen, v.Solid, _ = unstyle(styled); len(v.Screen) != len(v.Solid) {
			t.Errorf("%q is solid as %q", v.Screen, v.Solid)
		}
		if guard := strings.Join(v.guard(int(row), "act"), " "); strings.ContainsAny(guard, "!\"'()\\\n\x1b") {
			t.Errorf("the screen's text is in %q", guard)
		}
	})
}
