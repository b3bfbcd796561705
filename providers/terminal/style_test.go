package terminal

import (
	"bytes"
	"strings"
	"testing"
)

func TestStylesAndLinksLeaveOnlyTheirText(t *testing.T) {
	for styled, want := range map[string]string{
		"\x1b]8;;file:///✳本\x1b\\link\x1b]8;;\x1b\\ \n\n":   "link",
		"\x1b[4:2ma\x1b[58;5;2mb\x1b[38:2::2:2:2mc":         "abc",
		"\x1b[" + strings.Repeat("1;", 100) + "ma\x0e│\x0f": "a│",
		"a\x1b[2mb\x1b[mc": "a c",
	} {
		v := NewView("%1", "", styled)
		if v.Solid != want {
			t.Errorf("%q is solid as %q, want %q", styled, v.Solid, want)
		}
	}
}

func TestASuggestionInGreyIsNotVividAndADraftIs(t *testing.T) {
	for styled, want := range map[string]string{
		"> \x1b[4mN\x1b[0;38;2;108;112;134mext\x1b[34m.":      ">     .",
		"> \x1b[48;5;252mN\x1b[0;38;5;103mext\x1b[34m.":       ">     .",
		"> \x1b[38;5;245mNext\x1b[39m.":                       ">     .",
		"> \x1b[4mD\x1b[0mraft":                               "> Draft",
		"\x1b[38;2;229;229;231mlight \x1b[38;2;30;30;30mdark": "light dark",
		"\x1b[4m@\x1b[0;38;2;137;180;250mfile":                "@file",
	} {
		if got := NewView("%1", "", styled).Vivid; got != want {
			t.Errorf("%q is vivid as %q, want %q", styled, got, want)
		}
	}
}

func TestGreyTextBeforeTheCursorIsADraft(t *testing.T) {
	for x, want := range map[int]string{2: "top\n>" + strings.Repeat(" ", len(" 草稿 next")), 6: "top\n> 草稿     ", 99: "top\n> 草稿 next"} {
		v := NewView("%1", "", "top\n> \x1b[38;5;245m草稿 next")
		v.NoteCursor(x, 1)
		v.NoteCursor(x, 2) // a blank row, which the screen leaves out
		if v.Vivid != want {
			t.Errorf("with the cursor at %d it is vivid as %q, want %q", x, v.Vivid, want)
		}
	}
}

func TestBackgroundsAreNumberedByColour(t *testing.T) {
	v := NewView("%1", "", "a\x1b[48;2;1;2;3mb\x1b[41mc\x1b[48;2;1;2;3md\x1b[101me\x1b[49mf")
	want := []byte{0, 1, 2, 1, 3, 0}
	if !bytes.Equal(v.Backgrounds, want) {
		t.Errorf("got %v, want %v", v.Backgrounds, want)
	}
}
