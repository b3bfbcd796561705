//go:build unix

package app

import (
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// pressUntil presses a key until it has had its effect: the inbox drops one that follows a change too closely.
func (u *user) pressUntil(inbox providertest.Terminal, key, what string, done func() bool) {
	u.T.Helper()
	inbox.Keys(key)
	u.Wait(what, func() bool {
		if strings.Contains(inbox.Screen(), "key was dropped") {
			inbox.Keys(key)
		}
		return done()
	})
}

func TestTheInboxListsAHostsAlertsAndLeavesItsScreensThere(t *testing.T) {
	u, far := linked(t, "")
	u.Refused("needs a terminal", "inbox")
	u.Refused("2 to 9 options", "ask-human", "Sure?", "Yes")
	u.Refused("not running", "ask-human", "Sure?", "Yes", "No")
	inbox := u.Pane(providertest.Options{}, u.Program, "inbox")
	inbox.WaitFor("AgentDeck is not running")
	agent := far.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.Daemon()
	inbox.WaitFor("NEEDS APPROVAL +claude-1@build")
	inbox.Keys("Space")
	inbox.WaitFor("build: its screens and questions stay there")
	u.pressUntil(inbox, "s", "the snooze to show here", func() bool { return strings.Contains(inbox.Screen(), "1 hidden") })
	far.Await("the snooze", func(s deck.Status) bool { return len(s.Alerts) == 0 && !s.Sessions[0].Snoozed.IsZero() })
	u.Refused("nobody answered within 1ms", "ask-human", "--timeout", "1ms", "Sure?", "Yes", "No")
}

func TestEnterJumpsAndLeavesTheInbox(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.Tmux("new-window", "-t", u.Tmux("display-message", "-p", "-t", agent.Pane, "#{session_id}"))
	u.Daemon()
	u.Sees("claude-1:needs_approval")
	inbox := u.Pane(providertest.Options{}, "sh", "-c", u.Program+" inbox && echo has left")
	inbox.WaitFor("❯ .*claude-1")
	u.pressUntil(inbox, "Enter", "the inbox to end", func() bool { return strings.Contains(inbox.Screen(), "has left") })
	if u.Tmux("display-message", "-p", "-t", agent.Pane, "#{window_active}") != "1" || agent.Typed() != "" {
		t.Errorf("its window was not selected, or it got the keys %q", agent.Typed())
	}
}
