//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestWithNoDisplayTheDeckIsInTheTerminal(t *testing.T) {
	r := newRig(t)
	pane := r.Tmux("new-session", "-d", "-x", "80", "-y", "24", "-P", "-F", "#{pane_id}", "sh", "-c", `"$0"; echo "ended with $?"; read _`, r.Program)
	awaitText := func(text string) {
		r.Wait(text, func() bool { return strings.Contains(r.Tmux("capture-pane", "-p", "-t", pane), text) })
	}
	awaitText("q quit")
	r.threeAgents()
	r.awaitPage(deck.PageHome, "claude-1")
	r.Tmux("send-keys", "-t", pane, "2")
	awaitText("claude-2 IDLE")
	r.Tmux("send-keys", "-t", pane, "q")
	awaitText("ended with 0")
}

func TestWithNoTerminalEachChangeIsALine(t *testing.T) {
	r := newRig(t)
	app := r.StartApp()
	r.StandIn(providertest.Options{}).Set(session.NeedsApproval)
	r.Wait("the line", func() bool { return strings.Contains(app.Printed(), "claude-1 NEEDS APPROVAL") })
	if strings.Contains(app.Printed(), "\x1b") {
		t.Errorf("the output has escape sequences: %q", app.Printed())
	}
}
