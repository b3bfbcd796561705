package bom

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryEncodingThatHasAMarkBecomesUTF8(t *testing.T) {
	for name, data := range map[string]string{
		"no mark":       "a修",
		"UTF-8":         "\xef\xbb\xbfa修",
		"little-endian": "\xff\xfea\x00\xee\x4f",
		"big-endian":    "\xfe\xff\x00a\x4f\xee",
	} {
		if got := string(Decode([]byte(data))); got != "a修" {
			t.Errorf("%s: Decode gave %q", name, got)
		}
		got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(data))))
		if string(got) != "a修" || err != nil {
			t.Errorf("%s: NewReader gave %q, %v", name, got, err)
		}
	}
}

func TestBytesWithNoMarkAreLeftForTheCallerToJudge(t *testing.T) {
	const latin1 = "caf\xe9"
	if got := string(Decode([]byte(latin1))); got != latin1 {
		t.Errorf("got %q", got)
	}
}
