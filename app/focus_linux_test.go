package app

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestFocusVisitsEachAlertAndThenGoesBack(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	asks := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	blocked := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle claude-2:idle")
	home := u.Tmux("new-session", "-d", "-s", "mine", "-P", "-F", "#{pane_id}", "cat")
	elsewhere := u.Tmux("new-window", "-d", "-t", "mine:", "-P", "-F", "#{pane_id}", "cat")
	u.attach("mine")
	asks.Set(session.NeedsInput)
	blocked.Set(session.NeedsApproval)
	u.Sees("claude-1:needs_input claude-2:needs_approval")
	visits := func(panes ...string) {
		t.Helper()
		for i, want := range panes {
			if out := u.Run("focus", "--json"); u.Tmux("list-clients", "-F", "#{pane_id}") != want || !strings.Contains(out, `"reached":"pane"`) {
				t.Fatalf("press %d of %v: %s", i+1, panes, out)
			}
		}
	}
	visits(blocked.Pane, asks.Pane, home, blocked.Pane)

	u.Tmux("switch-client", "-t", elsewhere)
	u.Run("mute", "claude-2")
	visits(asks.Pane, elsewhere, asks.Pane)

	asks.Set(session.Running)
	u.Sees("claude-1:running claude-2:needs_approval")
	visits(elsewhere)
	u.Refused("only muted sessions are waiting", "focus")

	if got := u.Run("status", "--format", "line"); got != "claude-2 NEEDS APPROVAL · 1 running\n" {
		t.Errorf("the bar's line is %q", got)
	}
	u.Refused("use line, tmux or waybar", "status", "--format", "i3")
}

func TestFocusGoesToABlockedSessionThatWasIgnored(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	u.Refused("no session is waiting", "focus")
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.Sees("claude-1:needs_approval")
	u.Await("it to be ignored", func(s deck.Status) bool {
		if s.Page == deck.PageAlert {
			u.Run("press", "4")
		}
		return len(s.Alerts) == 0
	})
	u.prints("claude-1: Pane selected", "focus")
}

func TestFocusOnAQuestionLeadsToOneInboxThatShowsIt(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	pane := u.pane("AGENTDECK_AGENT=job " + u.script("job", "read go; for q in First Second; do agentdeck ask-human $q? Red Blue >>~/answers; done; cat"))
	u.attach(pane)
	u.Sees("job-1:unknown")
	u.seesPanes()
	u.Tmux("send-keys", "-t", pane, "Enter")
	shown := func() string { return u.Tmux("list-clients", "-F", "#{pane_id}") }
	inboxes := map[string]bool{}
	for i, question := range []string{"First?", "Second?"} {
		u.Await("the question", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Asks })
		u.Tmux("select-window", "-t", pane)
		u.Run("focus", "job-1")
		u.Wait(question+" to be in view", func() bool { return strings.Contains(u.Tmux("capture-pane", "-p", "-t", shown()), question) })
		inboxes[shown()] = true
		u.pick("job-1", 1)
		u.Wait("the answer", func() bool { return strings.Count(u.read("answers"), "Red") == i+1 })
	}
	if len(inboxes) != 1 || inboxes[pane] {
		t.Errorf("the questions showed in %v; the asker is in %s", inboxes, pane)
	}
}

func TestFocusCommandWaitsForApprovalAndGetsItsDataAsText(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("claude-1:idle")
	u.attach(agent.Pane)
	const title = `"; touch pwned; $(touch pwned) 登录`
	u.Run("rename", "claude-1", title)
	reaches := func(want string) {
		t.Helper()
		if out := u.Run("focus", "--json", "claude-1"); !strings.Contains(out, want) {
			t.Errorf("got %s, want %s", out, want)
		}
	}
	u.Configure(`[focus]
command = ["sh", "-c", 'set -C; echo "$AGENTDECK_PANE $AGENTDECK_TITLE" > ~/raised']`)
	u.seesProblem("focus.command")
	reaches(`"reached":"pane"`)
	u.Run("config", "apply", "--yes")
	reaches(`"reached":"window"`)
	if got, _ := os.ReadFile(filepath.Join(u.Home, "raised")); string(got) != agent.Pane+" "+title+"\n" {
		t.Errorf("the command got %q", got)
	}
	reaches("focus.command: exit status") // it will not overwrite the file
}

func TestANameAndAMuteOutliveTheCoordinator(t *testing.T) {
	u := newUser(t)
	u.StandIn(providertest.Options{})
	first := u.Daemon()
	u.Sees("claude-1:idle")
	u.Run("rename", "claude-1", "fix", "login")
	u.Run("mute", "claude-1")
	u.Refused(`no session "claude-9"`, "mute", "claude-9")
	u.Run("quit")
	_ = first.Wait()
	u.Daemon()
	u.Await("the name and the mute", func(s deck.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].Title == "fix login" && s.Sessions[0].Muted
	})
}

// The person sends a prompt and leaves, and it fails while that input is still recent.
func TestAFailureIsSeenOnlyAfterInputThatFollowsIt(t *testing.T) {
	u := newUser(t)
	_, agent := u.watched(providertest.Options{})
	u.Tmux("set", "-s", "focus-events", "on")
	keyboard := u.attach(agent.Pane)
	alerts := func() bool { return strings.Contains(u.Run("status", "--json"), `"kind"`) }
	typeUntilSeen := func() {
		u.Wait("looking to end the alert", func() bool {
			_, err := io.WriteString(keyboard, "\x02y") // tmux keeps these to itself
			u.Must(err)
			return !alerts()
		})
	}
	agent.Set(session.Done)
	u.alertOf("claude-1", session.Done)
	typeUntilSeen()

	agent.Set(session.Error)
	u.alertOf("claude-1", session.Error)
	time.Sleep(2 * time.Second) // two looks
	if !alerts() {
		t.Fatal("the error ended with nobody there")
	}
	typeUntilSeen()
}

func TestAFocusThatRaisesNoWindowLeavesTheAlertAndSaysWhy(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	u.Daemon()
	u.Sees("claude-1:idle")
	agent.Set(session.NeedsApproval)
	u.Await("the alert", func(s deck.Status) bool { return len(s.Alerts) == 1 })
	leavesAlert := func(said string) {
		t.Helper()
		u.prints("claude-1: Pane selected; "+said, "focus", "claude-1")
		if alerts := u.Status().Alerts; len(alerts) != 1 || alerts[0].Hushed {
			t.Errorf("after %q the alerts are %+v", said, alerts)
		}
	}
	leavesAlert("tmux is not attached")

	u.Setenv("WAYLAND_DISPLAY", "none")
	u.attach(agent.Pane)
	leavesAlert("AgentDeck cannot raise windows on this Wayland desktop: set focus.command")
}
