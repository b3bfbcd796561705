package prefs

import (
	"testing"
)

func FuzzChordsAndHours(f *testing.F) {
	for _, seed := range []string{"Ctrl + Alt + J", "f12", "22:00 - 8:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := ParseChord(text); err == nil && c.Char != 0 && !c.Ctrl && !c.Alt && !c.Super {
			t.Errorf("%q takes a typing key", text)
		}
		if h, _ := parseHours(text); min(h.from, h.to) < 0 || max(h.from, h.to) >= 24*60 {
			t.Errorf("%q is from minute %d to %d", text, h.from, h.to)
		}
	})
}
