//go:build e2e && unix

package settings

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPowerShellGivesBothStatusLinesTheInput(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("PowerShell is not installed")
	}
	const input = `{"dir":"修复 'x' $y"}`
	home := t.TempDir()
	ours := Command{Program: filepath.Join(home, "it's ours"), Provider: "robo", PowerShell: true}
	if err := os.WriteFile(ours.Program, []byte("#!/bin/sh\ncat >\"$HOME/got\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	run := func(settings []byte, c Command) string {
		_, command := chained(t, settings, c)
		cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-Command", command)
		cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v", command, err)
		}
		return strings.TrimSpace(string(out))
	}
	for settings, want := range map[string]string{
		"{}": "",
		string(statusLineWith(`$mark = "line:"; $mark; /bin/cat # a comment`)): "line:\n" + input,
	} {
		os.Remove(filepath.Join(home, "got"))
		printed := run([]byte(settings), ours)
		if got, _ := os.ReadFile(filepath.Join(home, "got")); printed != want || strings.TrimSpace(string(got)) != input {
			t.Errorf("%s printed %q, and ours got %q", settings, printed, got)
		}
	}
	ours.Program += " is gone"
	if printed := run(statusLineWith("/bin/cat"), ours); printed != input {
		t.Errorf("without AgentDeck, it printed %q", printed)
	}
}
