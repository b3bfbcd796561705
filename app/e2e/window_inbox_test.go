//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestANotificationOpensItsQuestionInTheWindow(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.StartApp("--hidden")
	asker := d.Spawn("ask-human", "Round each line?", "--option", "Each line", "--option", "The total")
	notifications.await(1)
	notifications.click()
	d.parkPointer()
	d.read("Round each line?")
	d.activate(d.deckWindow())
	d.screenshot("question")
	d.xdotool("key", 1)

	answer := d.read("The total")
	d.Wait("a click to answer", func() bool {
		d.clickAt(answer) // which does nothing until the question has stood for a moment
		return !asker.Running()
	})
	if asker.Wait() != nil || !strings.Contains(asker.Printed(), "The total") {
		t.Errorf("the asker ended with %v, and printed %q", asker.Wait(), asker.Printed())
	}
	if sent := strings.Join(notifications.sent(), "\n"); strings.Contains(sent, "Round") {
		t.Errorf("the question is in a notification: %q", sent)
	}
}

func TestMailForThePersonNotifiesWithoutItsTextAndOpensInTheWindow(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.StartApp("--hidden")
	agent := d.StandIn(providertest.Options{})
	d.AwaitState("claude-1", session.Idle)
	d.RunProgram(d.Program, "mail", "send", "claude-1", "The cart is mended.")
	d.Await("the mail to be counted", func(s deck.Status) bool { return s.Sessions[0].Unread == 1 })
	d.Tmux("kill-pane", "-t", agent.Pane) // so that its mail comes back to the person

	notifications.await(1)
	if sent := notifications.sent(); len(sent) != 1 || !strings.HasPrefix(sent[0], "Mail for you: 1 unread") || strings.Contains(sent[0], "cart") {
		t.Errorf("notified %q", sent)
	}
	notifications.click()
	d.parkPointer()
	d.read("The cart is mended.")
	d.screenshot("mail")
	d.clickOn("Delete these…")
	d.clickAt(d.readBeside("Delete", d.read("Cancel")))
	d.Await("the box to be empty", func(s deck.Status) bool { return s.Mail.Unread == 0 })
	d.read("No agents are running")
}
