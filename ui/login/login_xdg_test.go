//go:build !darwin && !windows

package login

import (
	"os"
	"strings"
	"testing"
)

func TestStartAtLoginTurnsOnAndOff(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, on := range []bool{false, true, true, false} {
		if err := Set(on, "/agentdeck"); err != nil || Enabled() != on {
			t.Errorf("Set(%v): %v, and Enabled is %v", on, err, Enabled())
		}
	}
}

func TestTheProgramsPathStaysOneArgument(t *testing.T) {
	const want = `Exec="/我的 apps/100%%/\\$a\\"b\\\\c/agentdeck" --hidden` + "\n"
	if got := entry(`/我的 apps/100%/$a"b\c/agentdeck`); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
	}
}

func TestAnEntryThatTheDesktopTurnedOffIsOff(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	path, err := entryPath()
	if err != nil {
		t.Fatal(err)
	}
	for line, on := range map[string]bool{"Hidden=true": false, "X-GNOME-Autostart-enabled=false": false, "X-GNOME-Autostart-enabled=true": true} {
		if err := Set(true, "/agentdeck"); err != nil || !Enabled() {
			t.Fatalf("it is not turned on: %v", err)
		}
		if err := os.WriteFile(path, []byte(entry("/agentdeck")+line+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if Enabled() != on {
			t.Errorf("with %s, Enabled is %v", line, !on)
		}
	}
}
