//go:build unix

package app

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// testShell is a real shell, which reads its start-up file and then runs a line.
type testShell struct {
	name string
	argv []string
	rc   string
	// own is what the person had in that file: a function codex, and a short name g for gemini.
	own string
	// status is the last command's exit status.
	status string
}

const posixOwn = "codex() { echo mine; }\nalias gemini='gemini --aliased'\nalias g=gemini"

func TestShellFunctionsInBash(t *testing.T) {
	testShell{name: "bash", argv: []string{"bash", "--rcfile", "~/" + bashrc(), "-i", "-c"}, rc: bashrc(), own: posixOwn, status: "$?"}.test(t)
}

// standInCLI prints its arguments and its input, and whether agentdeck-hook started it.
const standInCLI = `#!/bin/sh
printf 'via=%s' "${VIA-direct}"
printf '<%s>' "$@"
[ "$1" != read ] || cat
echo
exit 7
`

// markingHook notes that it ran, and leaves the rest to agentdeck.
const markingHook = `#!/bin/sh
VIA=hook exec "${0%-hook}" "$@"
`

func (s testShell) test(t *testing.T) {
	u := newUser(t)
	u.Need(s.argv[0])
	dir := filepath.Join(u.Home, `it's a $(程序) "dir" ‘x’`)
	program := filepath.Join(dir, "agentdeck")
	clis := filepath.Join(u.Home, "clis")
	u.Must(os.Mkdir(dir, 0o700))
	u.Must(os.Mkdir(clis, 0o700))
	u.Must(os.Symlink(u.Program, program))
	u.Must(os.WriteFile(program+"-hook", []byte(markingHook), 0o700))
	for _, name := range []string{"claude", "codex", "gemini"} {
		u.Must(os.WriteFile(filepath.Join(clis, name), []byte(standInCLI), 0o700))
	}
	shell, err := exec.LookPath(s.argv[0])
	u.Must(err)
	u.Setenv("PATH", clis+":/usr/bin:/bin")
	u.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	u.Setenv("POWERSHELL_UPDATECHECK", "Off")
	u.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
	rc := filepath.Join(u.Home, s.rc)
	u.Must(os.MkdirAll(filepath.Dir(rc), 0o700))
	u.Must(os.WriteFile(rc, []byte(s.own), 0o600))
	u.RunProgram(program, "setup", s.name, "--yes")

	expect := func(when, tmux, line, want string) {
		t.Helper()
		u.Setenv("TMUX", tmux)
		process := u.SpawnProgram(shell, append(s.argv[1:], line)...) // in a session of its own, so that it takes no terminal
		_ = process.Wait()                                            // the output has the status
		if got := process.Printed(); !strings.HasSuffix(got, want+"\n") || strings.Contains(got, "agentdeck") {
			t.Errorf("%s: %s printed %q, not %q", when, line, got, want)
		}
	}
	call := `claude 'a b' '' '$HOME;*' --flag; echo "status ` + s.status + `"`
	const arguments = "<a b><><$HOME;*><--flag>\nstatus 7"
	expect("outside tmux", "", call, "via=hook"+arguments)
	expect("in tmux", "/tmp/tmux-1/default,1,0", call, "via=direct"+arguments)
	expect("with input", "", "echo piped | claude read", "via=hook<read>piped\n")
	expect("with a function of the person's", "", "codex", "mine")
	expect("with an alias", "", "g x", "via=hook<--aliased><x>")
	expect("when the hook goes under an open shell", "", `sh -c 'rm ~/*/agentdeck-hook'; claude x`, "via=direct<x>")
	u.Must(os.Remove(program))
	expect("when agentdeck is gone", "", call, "via=direct"+arguments)
}

func TestShellInitTakesOnlyPlainNamesFromRuleFiles(t *testing.T) {
	u := newUser(t)
	rules := filepath.Join(u.Home, ".config/agentdeck/rules")
	u.Must(os.MkdirAll(rules, 0o700))
	u.Must(os.WriteFile(filepath.Join(rules, "mine.toml"), []byte("name = 'mine'\n[process]\nnames = ['cat', 'if', 'a;b']\n"), 0o600))
	u.Must(os.WriteFile(filepath.Join(rules, "broken.toml"), []byte("="), 0o600))
	script := u.Run("shell-init", "bash")
	for name, want := range map[string]bool{"claude": true, "cat": true, "if": false, "a;b": false, ".opencode": false} {
		if got := strings.Contains(script, "function "+name+" "); got != want {
			t.Errorf("a function for %s: %v, in:\n%s", name, got, script)
		}
	}
	u.Refused("use bash, zsh, fish, powershell", "shell-init", "tcsh")
}
