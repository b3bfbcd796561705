//go:build unix

package app

import (
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

const startSide = "agentdeck delegate start --provider claude --name side >started"

// taskOn returns the session of a task, or the zero one.
func taskOn(s deck.Status, name string) session.Session {
	i := slices.IndexFunc(s.Sessions, func(s session.Session) bool { return s.Task == name })
	if i < 0 {
		return session.Session{}
	}
	return s.Sessions[i]
}

func TestATaskNeedsNeitherProviderNorName(t *testing.T) {
	u := newDelegator(t, "")
	const start = "echo hang | agentdeck delegate start 2>&1"
	u.prints(u.shell(start+" || true"), "delegate.default")
	u.Configure("delegate.default = 'nobody'")
	u.seesProblem("delegate.default")
	u.Configure("delegate.default = 'claude'")
	u.Wait("the default", func() bool { return u.Run("delegate", "default") == "claude\n" })
	u.prints(u.shell(start), "task-1: started as claude-1")
	u.Run("delegate", "stop", "task-1")
	u.prints(u.shell(start), "task-2: started as claude-2")
}

func TestRefusedToolsAreToldAtTheStartAndCountedAtTheEnd(t *testing.T) {
	u := newDelegator(t, mayDelegate+"delegate.allow.claude = ['Bash(make)']")
	agent := u.restingStarter(startSide+" --tools Read,Bash,Edit,Write", "refuse Edit\nrefuse Write\nwait go")
	u.prints(u.shell("cat started"), "SAFE will refuse each use of Edit, Write that", "delegate.allow.claude")
	u.release("go")
	u.Wait("the notice", func() bool { return strings.Contains(agent.Typed(), "is done, with 2 tool calls refused.") })
	u.prints(u.Run("status"), "DONE · 2 refused")
	u.prints(u.Run("delegate", "list"), "done, 2 refused")
	u.prints(u.Run("delegate", "wait", "side"), "with 2 tool calls refused")
}

// restingStarter returns an agent that has started a task, and then ended its turn.
func (u *delegator) restingStarter(start, script string) *providertest.StandIn {
	agent := u.workingStarter()
	agent.Run(start, script)
	agent.Set(session.Done)
	u.Sees("claude-1:done claude-2:running")
	return agent
}

func (u *delegator) workingStarter() *providertest.StandIn {
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.Running)
	u.Sees("claude-1:running")
	u.seesPanes()
	return agent
}

func TestAnAgentThatRestsWhileItsTaskRunsIsMarkedAndAlertsLater(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	agent := u.restingStarter(startSide, "wait go")
	if s := u.Sees("claude-1:done claude-2:running"); !s.Sessions[0].Background || s.Sessions[0].Tasks != 1 || len(s.Alerts) > 0 {
		t.Errorf("while its task runs: %+v", s)
	}
	agent.Run("agentdeck delegate stop side >/dev/null", "")
	u.Await("its one alert", func(s deck.Status) bool {
		return len(s.Alerts) == 1 && s.Alerts[0].Session == "claude-1" && !s.Alerts[0].Ring.IsZero() && !s.Sessions[0].Background
	})
}

func TestATaskWhoseAgentCannotBeToldAlertsThePerson(t *testing.T) {
	alerts := func(s deck.Status) bool {
		return len(s.Alerts) == 1 && s.Alerts[0].Session == taskOn(s, "side").ID && !s.Alerts[0].Ring.IsZero()
	}
	t.Run("it has gone", func(t *testing.T) {
		u := newDelegator(t, mayDelegate)
		u.restingStarter(startSide, "wait go")
		u.Run("close", "claude-1", "--yes")
		u.release("go")
		u.Await("the task's alert", alerts)
	})
	t.Run("it takes no prompts", func(t *testing.T) {
		u := newDelegator(t, mayDelegate)
		u.delegate("outer", "sh echo say it | "+startSide+"\nhang")
		u.prints(u.written("started"), "No notice can reach you")
		u.Await("the task's alert", alerts)
	})
}

func TestAnUnconfirmedNoticeGivesOnlyTheStartersAlert(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	agent := u.restingStarter(startSide, "wait go")
	u.release("go")
	onlyTheStarters := func(s deck.Status) bool {
		return len(s.Alerts) == 1 && s.Alerts[0].Session == "claude-1" && s.Sessions[0].Unconfirmed == 1
	}
	u.Await("the starter's alert", onlyTheStarters)
	agent.Set(session.Running) // it takes the notice after all
	u.Sees("claude-1:running claude-2:done")
	agent.Set(session.Done)
	u.Await("the alert of that turn", onlyTheStarters)
}

func TestReadingAResultWithdrawsItsNotice(t *testing.T) {
	u := newDelegator(t, mayDelegate)
	agent := u.workingStarter()
	u.Run("queue", "claude-1", "the person's prompt")
	agent.Run(startSide, "say it")
	u.Await("the notice to be queued", func(s deck.Status) bool { return s.Sessions[0].Queued == 2 })
	agent.Run("agentdeck delegate result side >result", "")
	if left := u.Run("queue", "claude-1"); strings.Contains(left, "delegated") || !strings.Contains(left, "the person's prompt") {
		t.Errorf("the queue has:\n%s", left)
	}
}
