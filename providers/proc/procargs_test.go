//go:build darwin || linux

package proc

import (
	"encoding/binary"
	"strings"
	"testing"
)

func TestAMacsVariablesAreFoundAfterATitle(t *testing.T) {
	for block, want := range map[string]string{
		"/bin/node|||node|pi.js|X=arg|HOME=/h|A=b||": "HOME=/h A=b",
		"/bin/node|||pi|||||||||||||||HOME=/h|A=b||": "HOME=/h A=b",
		"/bin/zsh||-zsh|a|b|":                        "",
		"":                                           "",
	} {
		data := append(binary.NativeEndian.AppendUint32(nil, 3), strings.ReplaceAll(block, "|", "\x00")...)
		if got := strings.Join(variablesIn(data), " "); got != want {
			t.Errorf("%s has %q", block, got)
		}
	}
}
