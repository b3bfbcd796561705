//go:build e2e && windows

package e2ewindows

import (
	"os/exec"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/providers/proc"
	"agentdeck/ui/login"
)

func TestTheBuildWithNoCCompilerHasATrayAndDrawsTheDeckInItsConsole(t *testing.T) {
	u := newUser(t)
	u.openConsole(program(`from-source\agentdeck`))
	u.await("AgentDeck to answer", func(deck.Status) bool { return true })
	u.awaitWindow("Shell_TrayWnd", "")
	started := descendants()
	u.until("the deck in the console", func() bool { return strings.Contains(u.consoleText(started[0].PID), "1-4 press") })

	u.run("quit")
	u.until("the app to end", func() bool { return !proc.Alive(started[0]) })
}

func TestDoctorWithNoWindowOfItsOwnFindsTheApps(t *testing.T) {
	u := newUser(t)
	warns := func() bool {
		report, err := exec.Command(program(`from-source\agentdeck`), "doctor").Output()
		u.must(err)
		return strings.Contains(string(report), "has no window")
	}
	if !warns() {
		t.Error("with no app, doctor finds a window")
	}
	u.startApp("--hidden")
	if warns() {
		t.Error("doctor misses the window of the app that runs")
	}
}

func TestStartAtLoginIsAValueOfTheRunKey(t *testing.T) {
	u := newUser(t)
	u.run("setup", "login", "--yes")
	if got, want := login.Stored(), `"`+program("agentdeck")+`" --hidden`+"\n"; got != want {
		t.Errorf("the value is %q, want %q", got, want)
	}
	u.run("uninstall", "--yes")
	if left := login.Stored(); left != "" {
		t.Errorf("uninstall left %q", left)
	}
}
