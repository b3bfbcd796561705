//go:build e2e && windows

package e2ewindows

import (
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
