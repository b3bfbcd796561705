//go:build e2e && windows

package e2ewindows

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// Wine's console takes escape sequences for text, so no real CLI has a readable screen there. Robo draws with plain lines.
const roboRules = `name = "robo"
process.names = ["robo"]
prompt.box = '(?m)^robo> ?(.*)\z'
prompt.interrupt = ["Escape"]
screen = [
	{name = "approval", state = "needs_approval", all = ['Run it\? \[y/n\]\z']},
	{name = "prompt", state = "idle|done|error", all = ['(?m)^robo>.*\z']},
]`

// actAsRobo notes each line that it gets, and each Ctrl-C, in its folder.
func actAsRobo(args []string) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	if len(args) > 0 { // a helper, which does not end when it is asked
		time.Sleep(time.Hour)
	}
	// Wine gives a program on a ConPTY no standard handles.
	keyboard, _ := os.OpenFile("CONIN$", os.O_RDWR, 0)
	screen, _ := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	var heard []string
	note := func(line string) {
		heard = append(heard, line)
		_ = os.WriteFile("heard", []byte(strings.Join(heard, "|")), 0o600)
	}
	lines, input := make(chan string), bufio.NewScanner(keyboard)
	for prompt := "robo> "; ; {
		fmt.Fprint(screen, prompt)
		go func() { // only now, since a read echoes from where it began
			if input.Scan() {
				lines <- input.Text()
			}
		}()
		select {
		case <-interrupts:
			note("Ctrl-C")
			return
		case line := <-lines:
			prompt = obey(line)
			note(line)
		}
	}
}

func obey(line string) (prompt string) {
	switch line {
	case "ask":
		return "Run it? [y/n] "
	case "start helpers":
		for name, flags := range map[string]uint32{"helper": 0, "hidden": windows.CREATE_NO_WINDOW, "daemon": windows.DETACHED_PROCESS} {
			cmd := exec.Command(os.Args[0], name)
			cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
			if cmd.Start() == nil {
				_ = os.WriteFile(name, []byte(strconv.Itoa(cmd.Process.Pid)), 0o600)
			}
		}
	case "quit agentdeck":
		out, _ := exec.Command(program("agentdeck"), "quit").CombinedOutput()
		_ = os.WriteFile("told", out, 0o600)
	}
	return "robo> "
}

func (u *user) awaitHeard(want string) {
	u.t.Helper()
	u.await("robo to have heard "+want, func(deck.Status) bool { return u.read(`shop\heard`) == want })
}

// startRobo starts it under the relay, and returns the relay's pid.
func (u *user) startRobo() (relay int) {
	own, err := os.ReadFile(os.Args[0])
	u.must(err)
	u.write("robo.exe", own)
	u.write(`AppData\Roaming\agentdeck\rules\robo.toml`, []byte(roboRules))
	u.startApp("daemon")
	u.openConsole(program("agentdeck-hook"), "run", filepath.Join(u.home, "robo.exe"))
	robo, err := proc.Stat(u.awaitState("robo-1", session.Idle).PID)
	u.must(err)
	return robo.Parent
}

func TestUnderRunOnlyAnEmptyPromptIsTypedInto(t *testing.T) {
	u := newUser(t)
	relay := u.startRobo()
	u.run("queue", "robo-1", "ask")
	u.awaitHeard("ask")
	u.awaitState("robo-1", session.NeedsApproval)
	u.refused("robo-1", "continue", "robo-1")

	u.press(relay, "n\rdraft")
	u.awaitHeard("ask|n")
	u.awaitState("robo-1", session.Idle)
	u.refused("draft", "continue", "robo-1")
	u.press(relay, "\r")
	u.awaitHeard("ask|n|draft")

	u.press(relay, "quit agentdeck\r")
	u.awaitHeard("ask|n|draft|quit agentdeck")
	if told := u.read(`shop\told`); !strings.Contains(told, "agent") {
		t.Errorf("an agent that asked AgentDeck to quit was told %q", told)
	}
}

func TestCloseAsksFirstAndThenEndsTheWholeTree(t *testing.T) {
	u := newUser(t)
	relay := u.startRobo()
	u.press(relay, "start helpers\r")
	u.awaitHeard("start helpers")
	runs := func(name string) bool {
		pid, err := strconv.Atoi(u.read(filepath.Join("shop", name)))
		u.must(err)
		return proc.Exists(pid)
	}
	pid, _ := strconv.Atoi(u.read(`shop\daemon`))
	daemon, err := proc.KeyOf(pid)
	u.must(err)
	defer func() { u.must(proc.End(t.Context(), time.Minute, daemon)) }()

	u.run("close", "robo-1", "--yes")
	u.awaitHeard("start helpers|Ctrl-C")
	if slices.ContainsFunc([]string{"helper", "hidden"}, runs) || !runs("daemon") {
		t.Errorf("helper runs: %v, hidden: %v, daemon: %v; want only the daemon", runs("helper"), runs("hidden"), runs("daemon"))
	}
	u.until("the relay to end", func() bool { return !proc.Exists(relay) })
}

func TestAHookReportsAndDoctorKnowsWindows(t *testing.T) {
	u := newUser(t)
	u.startApp("daemon")
	u.write(`.claude\settings.json`, []byte("{}"))
	u.run("integration", "install", "claude", "--yes")
	if settings := u.read(`.claude\settings.json`); !strings.Contains(settings, "agentdeck-hook.exe' report --hook claude } catch") {
		t.Errorf("with no Git Bash, the settings are %s", settings)
	}
	report := u.run("doctor")
	for _, want := range []string{"psmux", "this Windows has no notifications"} {
		if !strings.Contains(report, want) {
			t.Errorf("doctor does not say %q:\n%s", want, report)
		}
	}
	u.must(exec.Command(program("agentdeck-hook"), "report", "needs_input", "--provider", "job").Run())
	u.awaitState("job-1", session.NeedsInput)
}
