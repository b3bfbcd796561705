//go:build e2e && windows

package e2ewindows

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/ui/emulator"
)

// toolsVariable names the folder that make e2e-windows has filled.
const toolsVariable = "AGENTDECK_TOOLS"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "robo.exe" {
		actAsRobo(os.Args[1:])
		return
	}
	os.Exit(m.Run())
}

// user has a throwaway profile, whose variables are this process's own for the length of the test.
type user struct {
	t    *testing.T
	home string
}

func newUser(t *testing.T) *user {
	if os.Getenv(toolsVariable) == "" {
		t.Fatal("these tests take over the desktop; run make e2e-windows")
	}
	u := &user{t: t, home: filepath.Join(t.TempDir(), "Zoë Li")}
	u.must(os.MkdirAll(filepath.Join(u.home, "shop"), 0o700))
	t.Setenv("USERPROFILE", u.home)
	t.Setenv("APPDATA", filepath.Join(u.home, `AppData\Roaming`))
	t.Setenv("LOCALAPPDATA", filepath.Join(u.home, `AppData\Local`))
	t.Setenv("AGENTDECK_USB", "off")
	t.Chdir(filepath.Join(u.home, "shop"))
	t.Cleanup(func() {
		_ = proc.End(t.Context(), 0, descendants()...)
		testwait.Eventually(func() bool { return len(descendants()) == 0 })
	})
	return u
}

// descendants leaves out the desktop and its tray, which Wine starts below the first program that has a window.
func descendants() []session.Key {
	own, _ := proc.KeyOf(os.Getpid()) // it runs
	return slices.DeleteFunc(proc.Trees(own)[1:], func(key session.Key) bool {
		return filepath.Base(proc.Executable(key.PID)) == "explorer.exe"
	})
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func program(name string) string {
	return filepath.Join(os.Getenv(toolsVariable), `windows\bin`, name+".exe")
}

// tool returns the path of one that is installed only where there is micromamba.
func (u *user) tool(name string) string {
	u.t.Helper()
	path := filepath.Join(os.Getenv(toolsVariable), name)
	if _, err := os.Stat(path); err != nil {
		u.t.Skip("needs " + name)
	}
	return path
}

func (u *user) write(name string, data []byte) {
	u.t.Helper()
	path := filepath.Join(u.home, name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, data, 0o700))
}

func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.home, name))
	return string(data)
}

func command(args ...string) *exec.Cmd {
	cmd := exec.Command(program("agentdeck"), args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}

// startApp returns once the app answers. ended tells how its process has ended.
func (u *user) startApp(args ...string) (ended <-chan error) {
	u.t.Helper()
	cmd := command(args...)
	u.must(cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	u.await("AgentDeck to answer", func(deck.Status) bool { return true })
	return done
}

func (u *user) run(args ...string) string {
	u.t.Helper()
	out, err := command(args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("agentdeck %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (u *user) refused(why string, args ...string) {
	u.t.Helper()
	if out, err := command(args...).CombinedOutput(); err == nil || !strings.Contains(string(out), why) {
		u.t.Fatalf("agentdeck %q printed %q, want a refusal with %q", args, out, why)
	}
}

// await returns the first status that is as wanted.
func (u *user) await(what string, wanted func(deck.Status) bool) (status deck.Status) {
	u.t.Helper()
	var out []byte
	seen := testwait.Eventually(func() bool {
		out, _ = command("status", "--json").Output()
		var published protocol.Status
		if json.Unmarshal(out, &published) != nil {
			return false
		}
		status = published.Domain()
		return wanted(status)
	})
	if !seen {
		u.screenshot("failure")
		u.t.Fatalf("gave up waiting for %s: %s\n%s", what, out, u.read(`AppData\Local\agentdeck\agentdeck.log`))
	}
	if len(status.Problems) > 0 {
		u.t.Fatalf("AgentDeck has problems: %v", status.Problems)
	}
	return status
}

func (u *user) awaitState(id string, state session.State) *session.Session {
	u.t.Helper()
	status := u.await(id+" to be "+state.String(), func(s deck.Status) bool { return s.Find(id) != nil && s.Find(id).State == state })
	return status.Find(id)
}

// openConsole runs a program in a console window of its own.
func (u *user) openConsole(argv ...string) {
	u.t.Helper()
	u.must(emulator.Open(argv...))
}
