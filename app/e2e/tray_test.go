//go:build e2e && linux

package e2e

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestTrayIconFollowsTheMostUrgentState(t *testing.T) {
	d := newDesktop(t)
	d.startPanel()
	app := d.StartApp("--hidden")
	agents := d.threeAgents()
	d.awaitIcon(plainIcon)
	for _, step := range []struct {
		agent int
		state session.State
		icon  int
	}{
		{0, session.Done, doneIcon},
		{1, session.Error, errorIcon},
		{2, session.NeedsInput, inputIcon},
		{2, session.NeedsApproval, approvalIcon},
	} {
		agents[step.agent].Set(session.Running)
		d.AwaitState(d.Status().Sessions[step.agent].ID, session.Running)
		agents[step.agent].Set(step.state)
		d.awaitIcon(step.icon)
		d.screenshot("tray-" + step.state.String())
	}
	one := d.trayIcon()
	agents[0].Set(session.NeedsInput)
	d.Wait("the icon to count two", func() bool {
		two := d.trayIcon()
		return !bytes.Equal(one.Pix, two.Pix) && extent(two, approvalIcon) == extent(one, approvalIcon)
	})

	var labels []string
	d.Wait("the menu to list the longest wait first", func() bool {
		labels = nil
		for _, it := range d.layout(app) {
			labels = append(labels, it.label)
		}
		return len(labels) > 2 && strings.HasPrefix(labels[0], "claude-3 · Needs approval · ") && strings.HasPrefix(labels[2], "claude-2 · Error · ")
	})
	if !strings.Contains(labels[0], " min · ") {
		t.Errorf("%q does not say how long it has waited", labels[0])
	}
	two := d.trayIcon()
	d.prefer(app, func(p prefs.Prefs) bool { return !p.PausedUntil.IsZero() }, "Pause notifications", "1 hour")
	d.Wait("the icon to show the pause", func() bool { return extent(two, whitePixel) != extent(d.trayIcon(), whitePixel) })
	d.screenshot("tray-paused")
}

func TestTrayMenuFocusesAndQuits(t *testing.T) {
	d := newDesktop(t)
	d.startPanel()
	app := d.StartApp("--hidden")
	var first, second window
	options := d.inXterm("First", &first)
	options.Dir = filepath.Join(d.Home, "fix_login")
	d.StandIn(options)
	d.AwaitState("claude-1", session.Idle)
	d.StandIn(d.inXterm("Second", &second))
	d.AwaitState("claude-2", session.Idle)
	d.awaitIcon(plainIcon)

	d.choose(app, func() bool { return d.active() == first }, "claude-1 · Idle · fix__login")
	d.choose(app, func() bool { return d.active() == second }, "claude-2 · Idle · shop")
	d.choose(app, func() bool { return !app.Running() }, "Quit")
	if app.Wait() != nil || app.Printed() != "" {
		t.Errorf("the app ended with %v, and printed %q", app.Wait(), app.Printed())
	}
}

func TestTrayHostMayStartLateAndRestart(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.StartApp("--hidden")
	agent := d.StandIn(providertest.Options{})
	d.AwaitState("claude-1", session.Idle)
	agent.Set(session.NeedsApproval)
	notifications.await(1)

	panel := d.startPanel()
	d.awaitIcon(approvalIcon)
	// On a connection shared with the tray, a notification's closing would lose the icon for good.
	agent.Set(session.Running)
	notifications.await(0)
	panel.Stop()
	d.awaitService(trayHost, false)
	agent.Set(session.NeedsInput)
	d.startPanel()
	d.awaitIcon(inputIcon)
}
