package cli

import (
	"strings"
	"testing"
)

func TestPlainWriterLetsNoEscapeThroughHoweverTextIsCut(t *testing.T) {
	const text, want = "商\t店\r\n1%\r2%\x1b]0;x\a\u009b\x9b\u202e.\n", "商\t店\n1%\n2%�]0;x����.\n"
	for cut := range len(text) {
		var got strings.Builder
		w := &plainWriter{out: &got}
		for _, part := range []string{text[:cut], text[cut:]} {
			if n, err := w.Write([]byte(part)); n != len(part) || err != nil {
				t.Fatal(n, err)
			}
		}
		if got.String() != want {
			t.Errorf("cut at %d: got %q, want %q", cut, got.String(), want)
		}
	}
}
