//go:build e2e && linux

package e2e

import (
	"image"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/ui/answer"
)

// typeDigits types the numbers of the first options, once a button would answer.
func (d *desktop) typeDigits() {
	d.T.Helper()
	d.xdotool("sleep", (2 * answer.Settle).Seconds(), "key", 1, 1, 2)
}

// answer clicks an option's button, which does nothing until the request has stood for a moment.
func (d *desktop) answer(label string, answered func() bool) {
	d.T.Helper()
	foot := d.bounds(d.deckWindow()).Max.Y - 70
	button := d.readWhere(label, func(at image.Point) bool { return at.Y > foot })
	d.Wait("a click to answer", func() bool {
		if answered() {
			return true
		}
		d.clickAt(button)
		return false
	})
}

func TestADialogIsAnsweredByItsButtonAndNeverByADigit(t *testing.T) {
	d := newDesktop(t)
	d.configure("inbox.answers = true")
	agent := d.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	d.StartApp()
	d.activate(d.deckWindow())
	d.clickOn("Get started")
	d.clickOn("Peek")
	d.read("Click your answer. Typing its number does not answer.")
	d.screenshot("dialog")
	d.typeDigits()
	d.xdotool("key", 4) // which comes after them, and shows when they are through
	d.Await("the alert to be ignored", func(s deck.Status) bool { return len(s.Alerts) == 0 })
	if typed := agent.Typed(); typed != "" {
		t.Fatalf("a digit sent the agent %q", typed)
	}
	d.answer("Yes", func() bool { return agent.Typed() != "" })
	agent.Set(session.Running)
	d.read("Answered “Yes”")
	if typed := agent.Typed(); typed != "\r" {
		t.Errorf("the agent got %q", typed)
	}
}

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
	d.typeDigits()
	d.answer("The total", func() bool { return !asker.Running() })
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
	d.clickOn("Delete this one…")
	d.clickAt(d.readBeside("Delete", d.read("Cancel")))
	d.Await("the box to be empty", func(s deck.Status) bool { return s.Mail.Unread == 0 })
	d.read("No agents are running")
}
