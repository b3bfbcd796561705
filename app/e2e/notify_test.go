//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

func TestAnAlertNotifiesOnceAndAClickFocuses(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	app := d.StartApp()
	d.deckWindow()
	var terminal window
	options := d.inXterm("Agent", &terminal)
	options.Dir = filepath.Join(d.Home, "<b>R&D 商店")
	agent := d.StandIn(options)
	d.AwaitState("claude-1", session.Idle)
	d.xterm("Other", "sh")

	agent.Set(session.NeedsApproval)
	notifications.await(1)
	d.awaitFrame()
	d.screenshot("notification")
	agent.Set(session.Running)
	notifications.await(0)

	agent.Set(session.NeedsInput)
	notifications.await(1)
	notifications.click()
	d.awaitActive(terminal)
	notifications.await(0)
	if typed := agent.Typed(); typed != "" {
		t.Errorf("the agent was sent %q", typed)
	}

	var got []string
	for _, text := range notifications.sent() {
		withoutTool, _, _ := strings.Cut(text, " · ")
		got = append(got, withoutTool)
	}
	want := []string{"claude-1 needs approval: &lt;b&gt;R&amp;D 商店", "claude-1 needs input: &lt;b&gt;R&amp;D 商店"}
	if !slices.Equal(got, want) {
		t.Errorf("notified\n%q, want\n%q", got, want)
	}
	d.CheckNoLeak(map[string]string{"notifications": strings.Join(notifications.sent(), "\n"), "output": app.Printed()})
}

func TestWhatAPauseOrALookHeldBackNotifiesLaterAndWhatIsMutedNever(t *testing.T) {
	d := newDesktop(t)
	d.startPanel()
	notifications := d.startDunst()
	d.Write("../bin/canberra-gtk-play", []byte("#!/bin/sh\necho >>\"$HOME/chimes\"\n"))
	d.Must(os.Chmod(filepath.Join(d.Root, "bin/canberra-gtk-play"), 0o700))
	app := d.StartApp("--hidden")
	agents := d.threeAgents()
	d.awaitIcon(plainIcon)
	d.prefer(app, func(p prefs.Prefs) bool { return p.Sound }, "Sound")

	d.prefer(app, func(p prefs.Prefs) bool { return p.Sound && time.Until(p.PausedUntil) > 50*time.Minute }, "Pause notifications", "1 hour")
	agents[0].Set(session.NeedsInput)
	d.awaitIcon(inputIcon)
	time.Sleep(time.Second) // longer than news waits for its words
	if sent := notifications.sent(); len(sent) > 0 {
		t.Errorf("during the pause it notified %q", sent)
	}
	d.prefer(app, func(p prefs.Prefs) bool { return p.PausedUntil.IsZero() }, "Paused until "+d.Status().Prefs.PausedUntil.Format("15:04"), "End the pause")
	notifications.await(1)
	agents[0].Set(session.Running)
	notifications.await(0)

	d.RunProgram(d.Program, "mute", "claude-2")
	d.attach("Agent", agents[2].Pane)
	d.RunProgram("xdotool", "key", "Shift_L") // someone is there
	agents[1].Set(session.NeedsApproval)
	agents[2].Set(session.NeedsApproval)
	d.AwaitState("claude-2", session.NeedsApproval)
	d.AwaitState("claude-3", session.NeedsApproval)
	d.RunProgram(d.Program, "unmute", "claude-2")

	// Whatever was going to notify comes before this, or with it.
	agents[0].Set(session.Error)
	notifications.await(1)
	agents[0].Set(session.Running)
	notifications.await(0)
	d.xterm("Browser", "sh")
	notifications.await(1)

	var chimes []byte
	d.Wait("three sounds", func() bool {
		chimes, _ = os.ReadFile(filepath.Join(d.Home, "chimes")) // absent until the first
		return len(chimes) >= 3
	})
	var got []string
	for _, text := range notifications.sent() {
		headline, _, _ := strings.Cut(text, ":")
		got = append(got, headline)
	}
	want := []string{"claude-1 needs input", "claude-1 stopped with an error", "claude-3 needs approval"}
	if !slices.Equal(got, want) || len(chimes) != len(want) {
		t.Errorf("notified %q with %d sounds, want %q with one each", got, len(chimes), want)
	}
}

func TestAWindowInFrontOfNobodyIsNotLookedAt(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.StartApp("--hidden")
	var terminal window
	agent := d.StandIn(d.inXterm("Agent", &terminal))
	d.AwaitState("claude-1", session.Idle)
	d.RunProgram("xdotool", "key", "Shift_L")
	agent.Set(session.Done)
	d.AwaitState("claude-1", session.Done)
	d.Await("looking to end the alert", func(s deck.Status) bool { return len(s.Alerts) == 0 })

	agent.Set(session.NeedsApproval)
	d.AwaitState("claude-1", session.NeedsApproval)
	time.Sleep(time.Second) // longer than news waits for its words
	if sent := notifications.sent(); len(sent) > 0 {
		t.Errorf("it notified %q in front of the person", sent)
	}
	notifications.await(1) // once they have been idle for 30 s
}
