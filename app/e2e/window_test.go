//go:build e2e && linux

package e2e

import (
	"image"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

const heldKey = 0xffc247

func TestWindowShowsTheBridgeFrameAtEveryScale(t *testing.T) {
	for scale, zoom := range map[string]int{"1": 3, "1.1": 4, "1.2": 4, "1.25": 4, "2": 6} {
		t.Run(scale, func(t *testing.T) {
			d := newDesktop(t)
			d.Setenv("FYNE_SCALE", scale)
			app := d.StartApp()
			d.awaitFrame()
			d.screenshot("empty-at-" + scale)

			d.StandIn(providertest.Options{}).Set(session.NeedsApproval)
			d.awaitPage(deck.PageAlert, "")
			if got := d.awaitFrame().Dx() / screen.Width; got != zoom {
				t.Errorf("a pixel is %d wide, want %d", got, zoom)
			}
			d.screenshot("alert-at-" + scale)

			d.RunProgram(d.Program, "quit")
			d.Wait("the app and its window to end", func() bool { return !app.Running() && len(d.search("--name", "^AgentDeck$")) == 0 })
			if app.Wait() != nil || app.Printed() != "" {
				t.Errorf("the app ended with %v, and printed %q", app.Wait(), app.Printed())
			}
		})
	}
}

func TestFoldedAndEnlargedWindowStaysExactAndClickable(t *testing.T) {
	d := newDesktop(t)
	d.Setenv("FYNE_SCALE", "1.25")
	d.StartApp()
	d.threeAgents()
	d.awaitPage(deck.PageHome, "claude-1")
	d.awaitFrame()
	d.xdotool("key", "ctrl+d")
	d.Wait("the window to fold", func() bool { return d.bounds(d.deckWindow()).Dy() < 400 })
	d.xdotool("windowmove", d.deckWindow(), 10, 40, "windowsize", d.deckWindow(), 1237, 411)
	d.awaitZoom(5)
	d.click(2)
	d.awaitPage(deck.PageHome, "claude-2")
}

// threeAgents starts claude-1 to claude-3, each in a pane.
func (r *rig) threeAgents() (agents []*providertest.StandIn) {
	for _, id := range []string{"claude-1", "claude-2", "claude-3"} {
		agents = append(agents, r.StandIn(providertest.Options{}))
		r.AwaitState(id, session.Idle)
	}
	return agents
}

func TestClicksAndKeysWorkEachButton(t *testing.T) {
	d := newDesktop(t)
	d.StartApp()
	d.threeAgents()
	d.awaitPage(deck.PageHome, "claude-1")
	typeKey := func(b deck.Button) { d.xdotool("key", b) }
	for _, press := range []func(deck.Button){d.click, typeKey} {
		press(2)
		d.awaitPage(deck.PageHome, "claude-2")
		d.screenshot("home")
		press(1)
		d.awaitPage(deck.PageHome, "claude-1")
		press(3)
		d.awaitPage(deck.PageActions, "")
		d.screenshot("actions")
		press(4)
		d.awaitPage(deck.PageHome, "claude-1")
	}
}

func TestSlidingOffAButtonAbandonsThePress(t *testing.T) {
	d := newDesktop(t)
	d.StartApp()
	d.threeAgents()
	d.awaitPage(deck.PageHome, "claude-1")
	lit := func() bool { return extent(d.grab(d.bounds(d.deckWindow())), heldKey).Dx() > 100 }

	d.pointAt(2)
	d.xdotool("mousedown", 1)
	d.Wait("the key to light", lit)
	d.screenshot("key-held")
	d.xdotool("mousemove", 0, 0, "mouseup", 1)
	d.Wait("the key to go dark", func() bool { return !lit() })
	// Had button 2 counted, this would come back to claude-1.
	d.click(1)
	d.awaitPage(deck.PageHome, "claude-3")
}

func TestHoldingButtonThreeFocuses(t *testing.T) {
	d := newDesktop(t)
	d.StartApp()
	d.deckWindow()
	var terminal window
	d.StandIn(d.inXterm("Agent", &terminal))
	d.awaitPage(deck.PageHome, "claude-1")
	for _, input := range [][3]any{{"mousedown", "mouseup", 1}, {"keydown", "keyup", 3}} {
		d.pointAt(3)
		d.xdotool(input[0], input[2])
		d.awaitActive(terminal)
		d.xdotool(input[1], input[2])
		d.awaitPage(deck.PageHome, "claude-1")
	}
}

func TestLosingTheWindowStopsNoAlert(t *testing.T) {
	d := newDesktop(t)
	d.startPanel()
	notifications := d.startDunst()
	app := d.StartApp()
	agent := d.StandIn(providertest.Options{})
	d.AwaitState("claude-1", session.Idle)

	closeIt := func(window) { d.xdotool("key", "alt+F4") }
	for _, lose := range []func(window){closeIt, d.kill} {
		d.awaitFrame()
		lose(d.deckWindow())
		d.awaitNoWindow()

		agent.Set(session.NeedsApproval)
		notifications.await(1)
		d.awaitIcon(approvalIcon)
		agent.Set(session.Running)
		notifications.await(0)
		d.showWindow(app)
	}
	d.awaitFrame()
}

func TestTheDisplayTakesTheMouse(t *testing.T) {
	d := newDesktop(t)
	d.StartApp()
	d.threeAgents()
	d.awaitPage(deck.PageHome, "claude-1")
	display := d.awaitFrame()
	thirdShape := display.Min.Add(image.Pt(31, 59).Mul(display.Dx() / screen.Width))
	d.xdotool("mousemove", thirdShape.X, thirdShape.Y, "click", 1)
	d.awaitPage(deck.PageHome, "claude-3")
	const wheelUp = 4
	d.xdotool("click", wheelUp)
	d.awaitPage(deck.PageHome, "claude-2")

	d.xdotool("key", 3)
	d.awaitPage(deck.PageActions, "")
	time.Sleep(17 * time.Second) // a menu waits for 15
	if page := d.Status().Page; page != deck.PageActions {
		t.Errorf("with the pointer in the window, the menu gave way to %s", page)
	}
}
