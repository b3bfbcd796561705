//go:build e2e && conformance && linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestApprovalOnAFarRealCLIIsFocusedAndInterruptedFromHere(t *testing.T) {
	const id = "claude-1@build"
	d := newDesktop(t)
	far := d.farHost()
	agent := far.Start(providertest.Claude(), providertest.Options{})
	terminal := d.attachOverSSH(far, "Agent", far.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}"))
	d.xterm("Other", "sh")
	notifications := d.startDunst()
	d.StartApp()
	d.AwaitState(id, session.Idle)

	turn := agent.Prompt(mockmodel.SlowBash)
	d.AwaitState(id, session.NeedsApproval)
	notifications.await(1)
	d.awaitPage(deck.PageAlert, id)
	d.awaitFrame()
	d.screenshot("far-alert")
	if d.Command(d.Program, "interrupt", id).Run() == nil {
		t.Error("Interrupt acted on a dialog")
	}
	d.click(3)
	d.awaitActive(terminal)
	if got := far.Tmux("list-clients", "-F", "#{pane_id}"); got != agent.Pane {
		t.Errorf("the far tmux shows %s, want %s", got, agent.Pane)
	}

	// A CLI ignores keys for a moment after it opens a dialog.
	d.Wait("Enter to approve the command", func() bool {
		d.xdotool("key", "Return", "sleep", 0.5)
		_, err := os.Stat(turn.Proof)
		return err == nil
	})
	d.AwaitState(id, session.Running)
	d.RunProgram(d.Program, "interrupt", id)
	agent.WaitFor("Interrupted")
	d.AwaitState(id, session.Idle)
	if told := d.RunProgram(d.Program, "status", "--json") + strings.Join(notifications.sent(), ""); strings.Contains(strings.ToLower(told), mockmodel.Marker) {
		t.Errorf("conversation text crossed the link: %s", told)
	}
}
