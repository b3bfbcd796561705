package tmuxcmd

import (
	"slices"
	"strings"
	"testing"
)

func FuzzRowsHoldAnyText(f *testing.F) {
	f.Add("a\tb\n", "#{x};\\037", "screen\n")
	f.Fuzz(func(t *testing.T, name, title, screen string) {
		format := NewFormat("\x00a", "\x00b")
		row := strings.NewReplacer("\x00a", name, "\x00b", title).Replace(format.String()) + screen
		want := []string{name, title, screen}
		if rows, err := format.Parse(row + row); err != nil || len(rows) != 2 || !slices.Equal(rows[0], want) || !slices.Equal(rows[1], want) {
			t.Errorf("got %q (%v)", rows, err)
		}
	})
}
