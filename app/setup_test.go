//go:build unix

package app

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/setup"
	"agentdeck/core/deck"
)

const (
	ownBashrc   = "export API_KEY=sk-secret\nalias ll='ls -l'" // with no last line break
	ownSettings = "{\n  // mine\n  \"env\": {\"KEY\": \"sk-secret\"}\n}\n"
)

// newcomer uses bash on a desktop, and has two CLIs.
func newcomer(t *testing.T) *user {
	u := newUser(t)
	for _, name := range []string{"gemini", "codex"} {
		u.save("clis/"+name, "#!/bin/sh\necho 1.2.3\n")
	}
	u.Setenv("PATH", filepath.Join(u.Home, "clis"))
	u.Setenv("SHELL", "/bin/bash")
	u.Setenv("DISPLAY", ":no-such-display")
	u.save(bashrc(), ownBashrc)
	u.save(".gemini/settings.json", ownSettings)
	return u
}

func bashrc() string {
	if runtime.GOOS == "darwin" {
		return ".bash_profile"
	}
	return ".bashrc"
}

func (u *user) save(name, content string) {
	path := filepath.Join(u.Home, name)
	u.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.Must(os.WriteFile(path, []byte(content), 0o700))
}

// homeFiles returns the content of each file in the home, by its name there.
func (u *user) homeFiles() map[string]string {
	files := map[string]string{}
	home := os.DirFS(u.Home)
	u.Must(fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(home, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func (u *user) hasHomeFiles(want map[string]string) {
	u.T.Helper()
	if got := u.homeFiles(); !maps.Equal(got, want) {
		u.T.Errorf("the home holds %q, not %q", got, want)
	}
}

// hasPieces runs a command with --json, and checks the pieces that it lists.
func (u *user) hasPieces(want string, args ...string) setup.Plan {
	u.T.Helper()
	var plan setup.Plan
	u.Must(json.Unmarshal([]byte(u.Run(append(args, "--json")...)), &plan))
	var got []string
	for _, piece := range plan.Pieces {
		got = append(got, piece.Name+" "+string(piece.State))
	}
	if strings.Join(got, ", ") != want {
		u.T.Errorf("%s lists %q, not %s", args, got, want)
	}
	return plan
}

func (u *user) answering(answers string, args ...string) string {
	u.T.Helper()
	cmd := u.Command(u.Program, args...)
	cmd.Stdin = strings.NewReader(answers)
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.T.Fatalf("%s: %v: %s", args, err, out)
	}
	return string(out)
}

func TestSetupWritesNothingUnlessToldTo(t *testing.T) {
	u := newcomer(t)
	before := u.homeFiles()
	plan := u.hasPieces("bash missing, gemini missing, login missing", "setup")
	if len(plan.CLIs) != 2 || slices.ContainsFunc(plan.CLIs, func(c setup.CLI) bool { return c.Version != "1.2.3" || c.InTerminal == "" }) {
		t.Errorf("the CLIs are %+v", plan.CLIs)
	}
	shown := u.answering("", "setup")
	for _, want := range []string{"Gemini CLI 1.2.3", "shell-init bash", "report --hook gemini", "--hidden", "agentdeck setup gemini"} {
		if !strings.Contains(shown, want) {
			t.Errorf("setup does not show %q:\n%s", want, shown)
		}
	}
	if strings.Contains(shown+u.Run("setup", "--json"), "sk-secret") {
		t.Error("setup prints a key")
	}
	u.Refused(`no piece "codex"`, "setup", "codex")
	u.hasHomeFiles(before)
}

func TestSetupShowsAWholePluginOnlyIfItIsNamed(t *testing.T) {
	u := newcomer(t)
	u.save("clis/pi", "#!/bin/sh\n")
	if shown := u.answering("", "setup"); strings.Contains(shown, "+import") || !strings.Contains(shown, "extensions/agentdeck.ts") {
		t.Errorf("setup printed:\n%s", shown)
	}
	if shown := u.Run("setup", "pi", "--yes"); !strings.Contains(shown, "+import") {
		t.Errorf("setup pi printed:\n%s", shown)
	}
}

func TestSetupInstallsOnlyWhatGetsAYes(t *testing.T) {
	u := newcomer(t)
	u.answering("y\nn\ny\n", "setup")
	u.hasPieces("bash installed, gemini missing, login installed", "setup")
}

func TestUninstallPutsBackEveryByte(t *testing.T) {
	u := newcomer(t)
	u.save(".local/state/agentdeck/fans/fan-1/1/work.txt", "uncommitted")
	before := u.homeFiles()
	u.hasPieces("bash installed, gemini installed, login installed", "setup", "--yes")
	u.Setenv("ZDOTDIR", filepath.Join(u.Home, "zsh"))
	u.Run("setup", "zsh", "fish", "powershell", "pi", "--yes")
	u.Setenv("ZDOTDIR", "")
	installed := u.homeFiles()
	u.Run("setup", "--yes")
	u.hasPieces("bash installed, zsh installed, fish installed, powershell installed, pi installed, gemini installed, login installed", "uninstall")
	if _, _, err := u.Try("uninstall"); err == nil {
		t.Error("uninstall succeeded with no answer")
	}
	u.hasHomeFiles(installed)

	if out := u.answering("y\n", "uninstall"); !strings.Contains(out, "worktrees") || strings.Contains(out, "sk-secret") {
		t.Errorf("uninstall printed:\n%s", out)
	}
	u.hasHomeFiles(before)
	u.hasPieces("", "uninstall", "--yes")
}

func TestUninstallKeepsLaterEditsAndGetsPastWhatIsBroken(t *testing.T) {
	u := newcomer(t)
	u.Run("setup", "--yes")
	u.save(bashrc(), u.homeFiles()[bashrc()]+"alias later=1\n")
	u.save(".gemini/settings.json", "{ broken")
	u.save(".config/agentdeck/config.toml", "= broken")
	u.Refused("settings.json was not changed", "uninstall", "--yes")
	files := u.homeFiles()
	if files[bashrc()] != ownBashrc+"\nalias later=1\n" || files[".gemini/settings.json"] != "{ broken" {
		t.Errorf("the home holds %q", files)
	}
	u.hasPieces("gemini unusable", "uninstall")
}

func TestSetupMendsThePiecesOfAnAgentDeckThatHasMoved(t *testing.T) {
	u := newcomer(t)
	old := filepath.Join(u.Home, "old", "agentdeck")
	u.Must(os.Mkdir(filepath.Dir(old), 0o700))
	u.Must(os.Symlink(u.Program, old))
	u.RunProgram(old, "setup", "--yes")
	u.hasPieces("bash outdated, gemini outdated, login outdated", "setup")
	u.hasPieces("bash installed, gemini installed, login installed", "setup", "--yes")
	if rc := u.homeFiles()[bashrc()]; strings.Contains(rc, old) || strings.Count(rc, "shell-init") != 1 {
		t.Errorf("the start-up file is:\n%s", rc)
	}
	u.Run("uninstall", "--yes")
	if rc := u.homeFiles()[bashrc()]; rc != ownBashrc {
		t.Errorf("the start-up file is:\n%s", rc)
	}
}

func TestARunningAgentDeckLearnsOfStartAtLogin(t *testing.T) {
	u := newUser(t)
	u.StartApp("daemon")
	u.Run("setup", "login", "--yes")
	u.Await("start at login", func(s deck.Status) bool { return s.Prefs.StartAtLogin })
	u.Run("uninstall", "--yes")
	u.Await("no start at login", func(s deck.Status) bool { return !s.Prefs.StartAtLogin })
}
