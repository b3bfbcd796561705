package termdeck

import (
	"strings"
	"testing"
)

func FuzzNoControlSequencePressesAButton(f *testing.F) {
	f.Add("1;3")
	f.Fuzz(func(t *testing.T, parameters string) {
		got := pressesOf(t, "\x1b["+parameters+"~")
		if strings.Trim(parameters, "0123456789;") == "" && got != "[]" {
			t.Errorf("pressed %s", got)
		}
	})
}
