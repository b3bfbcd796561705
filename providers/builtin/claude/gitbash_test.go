package claude

import (
	"os"
	"path/filepath"
	"testing"

	"agentdeck/providers/provider"
)

func TestTheStatusLineIsForPowerShellOnlyWithoutGitBash(t *testing.T) {
	root := t.TempDir()
	for _, file := range []string{"Git/bin/bash.exe", "Git/cmd/git.exe", "MinGit/cmd/git.exe"} {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		variable, path string
		powerShell     bool
	}{
		{variable: "PATH", path: "MinGit/cmd", powerShell: true},
		{variable: "PATH", path: "Git/cmd"},
		{variable: "ProgramFiles", path: "."},
		{variable: "CLAUDE_CODE_GIT_BASH_PATH", path: "Git/bin/bash.exe"},
	} {
		env := map[string]string{c.variable: filepath.Join(root, c.path)}
		site := provider.Site{Getenv: func(name string) string { return env[name] }}
		if got := (cli{}).Integration(site).PowerShell; got != c.powerShell {
			t.Errorf("with %v, PowerShell is %v", env, got)
		}
	}
}
