//go:build e2e && conformance && linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// person works the window by one kind of input alone. They type a prompt and answer the agent's own dialog either way.
type person interface {
	dismissWelcome()
	start(prompt string)
	peek()
	goThere()
	backToSessions()
	continueIt()
	closeIt()
	resumeFromToday()
}

func TestRealCLIFromNewToResumeByMouse(t *testing.T) {
	d := newDesktop(t)
	workThroughTheWindow(d, mouse{d})
}

func TestRealCLIFromNewToResumeByKeyboard(t *testing.T) {
	d := newDesktop(t)
	workThroughTheWindow(d, keyboard{d})
}

func workThroughTheWindow(d *desktop, p person) {
	cli := providertest.Claude()
	d.Careless(cli) // which puts it on the login shell's PATH
	d.Append(".config/agentdeck/config.toml", fmt.Appendf(nil, "workspaces = [%q]\n", d.Dir))
	d.Setenv("TERMINAL", "xterm")
	notifications := d.startDunst()
	app := d.StartApp()
	deckWindow := d.deckWindow()
	d.xdotool("windowmove", deckWindow, 20, 60) // clear of the notifications
	d.activate(deckWindow)
	shot := func(step string) {
		d.screenshot(strings.TrimPrefix(d.T.Name(), "TestRealCLIFromNewToResume") + "-" + step)
	}
	p.dismissWelcome()

	turn := d.Model.Turn(mockmodel.Bash, cli.Tools, d.Dir)
	var terminal window
	turn.After(func() { // the person looks away before the model replies, and so is owed an alert
		p.start(turn.Prompt)
		terminal = d.awaitWindow("--class", "^XTerm$")
		d.awaitActive(terminal)
		d.RunProgram(d.Program, "focus", "claude-1") // only to wait for the window's own Focus, behind which it queues
		d.activate(deckWindow)
	})

	d.AwaitState("claude-1", session.NeedsApproval)
	notifications.await(1)
	d.read("Needs you")
	shot("alerted")
	p.peek()
	d.read("Do you want to proceed?")
	shot("peek")
	p.goThere()
	d.awaitActive(terminal)
	approved := func() bool { _, err := os.Stat(turn.Proof); return err == nil }
	if approved() {
		d.T.Fatal("the command ran before the person approved it")
	}
	d.Wait("Enter to approve the command", func() bool {
		d.xdotool("key", "Return", "sleep", 0.5) // a CLI ignores keys for a moment after it opens a dialog
		return approved()
	})
	d.AwaitState("claude-1", session.Done)
	firstEnd := d.Status().Sessions[0].TurnEnd

	d.activate(deckWindow)
	p.backToSessions()
	p.continueIt()
	d.Await("a second turn to end", func(s deck.Status) bool {
		return s.Sessions[0].TurnEnd.After(firstEnd) && s.Sessions[0].State == session.Done
	})
	shot("continued")
	p.closeIt()
	d.Await("the agent to end", func(s deck.Status) bool { return len(s.Sessions) == 0 })
	d.activate(deckWindow)
	d.read("Ended today")

	p.resumeFromToday()
	d.Await("it to be back", func(s deck.Status) bool { return len(s.Sessions) == 1 && session.AtRest.Has(s.Sessions[0].State) })
	resumed := d.Status().Sessions[0]
	d.Adopt(cli, resumed.PID, resumed.Pane).WaitFor("Mock reply")
	d.Wait("its terminal to be in front", func() bool {
		terminals := d.search("--class", "^XTerm$")
		return len(terminals) == 1 && d.active() == terminals[0]
	})
	shot("resumed")
	d.CheckNoLeak(map[string]string{"notifications": strings.Join(notifications.sent(), "\n"), "output": app.Printed()})
}

type mouse struct{ *desktop }

func (m mouse) dismissWelcome() { m.clickOn("Get started") }

func (m mouse) start(prompt string) {
	m.clickOn("New…")
	m.read("Claude Code")
	field := m.read("Optional. It is sent as soon as the agent is ready.")
	m.clickAt(field)
	m.xdotool("type", prompt)
	m.clickAt(m.readWhere("Start", func(at image.Point) bool { return at.Y > field.Y }))
}

func (m mouse) peek() { m.clickOn("Peek") }

func (m mouse) goThere() { m.clickOn("Go to it") }

func (m mouse) backToSessions() { m.clickOn("Back") }

func (m mouse) continueIt() { m.clickOn("Send “Continue”") }

func (m mouse) closeIt() {
	m.clickDots(m.read("Send “Continue”").Y)
	m.clickOn("Close the agent…")
	m.clickAt(m.readBeside("Close the agent", m.read("Cancel")))
}

func (m mouse) resumeFromToday() {
	m.clickOn("Today")
	m.read("Sessions of the day")
	m.screenshot("ByMouse-today")
	m.clickOn("Resume")
}

type keyboard struct{ *desktop }

func (k keyboard) press(keys ...any) { k.xdotool(append([]any{"key", "--delay", 50}, keys...)...) }

func (k keyboard) dismissWelcome() {
	k.read("Get started")
	k.press("Return")
	k.read("No agents are running")
}

func (k keyboard) start(prompt string) {
	k.press("ctrl+n")
	k.read("Claude Code")
	k.xdotool("type", prompt)
	k.press("ctrl+Return")
}

func (k keyboard) peek() { k.press("Down", "space") }

func (k keyboard) goThere() { k.press("shift+Tab", "Return") }

func (k keyboard) backToSessions() {
	k.press("Escape")
	k.read("Send “Continue”")
}

// choose picks a line of the selected row's menu. The arrows pass over those that are greyed.
func (k keyboard) choose(label string, arrows ...any) {
	k.press("Right")
	k.read(label)
	k.press(append(arrows, "Return")...)
}

func (k keyboard) continueIt() { k.choose("Queue a prompt…", "Down", "Down", "Down") }

func (k keyboard) closeIt() {
	k.choose("Close the agent…", "Up")
	k.read("Cancel")
	k.press("Tab", "Return")
}

func (k keyboard) resumeFromToday() {
	k.press("ctrl+2")
	k.read("Sessions of the day")
	k.press("ctrl+f")
	k.xdotool("type", "shop")
	k.read("Found in the last 14 days")
	k.read("Resume")
	k.press("Down", "Return")
}
