package settings

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func statusLineWith(command string) []byte {
	return []byte(`{"statusLine": {"type": "command", "command": ` + string(quoted(command)) + `}}`)
}

func chained(t *testing.T, data []byte, c Command) (changed []byte, command string) {
	t.Helper()
	changed, err := ChainStatusLine(data, c)
	if err != nil {
		t.Fatal(err)
	}
	return changed, gjson.GetBytes(changed, "statusLine.command").Str
}

func TestAStatusLineMovesBetweenShellsAndBack(t *testing.T) {
	posix := Command{Program: `C:\it's here\agentdeck-hook.exe`, Provider: "robo"}
	powerShell := posix
	powerShell.PowerShell = true
	for _, original := range []string{"{}", string(statusLineWith("node secret.js # }"))} {
		data := []byte(original)
		for _, c := range []Command{posix, powerShell, powerShell, posix, powerShell} {
			var command string
			data, command = chained(t, data, c)
			if strings.Count(command, "--hook") != 1 || strings.Contains(command, "/dev/null") == c.PowerShell {
				t.Errorf("for %+v: %s", c, command)
			}
			if shown := Hide(data, c); strings.Contains(string(shown), "secret") || !strings.Contains(string(shown), "--hook") {
				t.Errorf("it is shown as %s", shown)
			}
		}
		if left, err := UnchainStatusLine(data, posix); err != nil || strings.Join(strings.Fields(string(left)), "") != strings.Join(strings.Fields(original), "") {
			t.Errorf("%s came back as %s: %v", original, left, err)
		}
	}
}
