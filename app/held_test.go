//go:build unix

package app

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

const (
	holdOn      = "[inbox]\nhold = ['claude']\n"
	heldCommand = "touch " + mockmodel.Marker
)

// runsHoldHook has the agent start its hook as Claude Code does, and returns how to wait for what that prints.
func (u *user) runsHoldHook(agent *providertest.StandIn) (decision func() string) {
	u.Write("request", mockmodel.JSON(`{"hook_event_name":"PermissionRequest","session_id":%s,"tool_name":"Bash","tool_input":{"command":%s}}`,
		fmt.Sprintf("00000000-0000-4000-8000-%012d", agent.PID), heldCommand))
	agent.Run("rm -f ~/decision; (agentdeck hold --hook claude <~/request; echo exit $?) >~/decision 2>&1 &", "")
	return func() string {
		u.Wait("the hook to end", func() bool { return strings.HasSuffix(u.read("decision"), "exit 0\n") })
		return strings.TrimSuffix(u.read("decision"), "exit 0\n")
	}
}

// requests is [user.runsHoldHook], and waits until the request is held.
func (u *user) requests(agent *providertest.StandIn) (decision func() string) {
	u.Await("its transcript to be read", func(s deck.Status) bool { return s.Find("claude-1").Activity != "" })
	decision = u.runsHoldHook(agent)
	u.Await("the request", func(s deck.Status) bool { return s.Find("claude-1").Held })
	return decision
}

// leavesUndecided wants the agent's hook to end at once, in silence.
func (u *user) leavesUndecided(agent *providertest.StandIn) {
	u.T.Helper()
	if got := u.runsHoldHook(agent)(); got != "" {
		u.T.Errorf("the hook printed %s", got)
	}
}

func TestAHeldRequestIsDecidedOnlyByAnAnswer(t *testing.T) {
	u := newUser(t)
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.leavesUndecided(agent)
	daemon := u.Daemon()
	u.Sees("claude-1:needs_approval")
	u.Configure(holdOn)
	u.seesProblem("inbox.hold.claude")
	u.leavesUndecided(agent)
	u.prints("hold --hook claude", "config", "apply", "--yes")

	decision := u.requests(agent)
	u.CheckNoLeak(map[string]string{"the coordinator's output": daemon.Printed()})
	inbox := u.Pane(providertest.Options{}, u.Program, "inbox", "claude-1")
	inbox.WaitFor("(?s)" + heldCommand + ".*1  Allow once\\s+3  Deny.*1-3 answer")
	inbox.Keys("1")
	if got := decision(); !strings.Contains(got, `"allow"`) || agent.Typed() != "" {
		t.Errorf("the hook printed %q, and the agent got the keys %q", got, agent.Typed())
	}
	u.CheckNoLeak(map[string]string{"the coordinator's output": daemon.Printed()})

	for i, end := range []func(){func() { agent.Set(session.Running) }, daemon.Kill} {
		u.Await("nothing held", func(s deck.Status) bool { return !s.Find("claude-1").Held })
		agent.Set(session.NeedsApproval)
		decision = u.requests(agent)
		end()
		if got := decision(); got != "" {
			t.Errorf("after ending %d, the hook printed %s", i, got)
		}
	}
}

func TestOnlyAnAgentThatMayRespondSeesAHeldRequest(t *testing.T) {
	u := newUser(t)
	u.Configure(holdOn + "[grants]\ncodex = ['admin']\npi = ['read', 'respond']")
	agent := u.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.Daemon()
	u.Sees("claude-1:needs_approval")
	decision := u.requests(agent)
	for name, want := range map[string]string{"codex": "may not see a held request", "pi": heldCommand} {
		other := u.Puppet(providertest.Options{}, name)
		u.Await(name, func(s deck.Status) bool { return s.Find(name+"-1") != nil })
		view := u.Pane(providertest.Options{Width: 100}, "sleep", "1000")
		tty := u.Tmux("display-message", "-p", "-t", view.Pane, "#{pane_tty}")
		var inbox sync.WaitGroup
		inbox.Go(func() { other.Run("agentdeck inbox claude-1 <"+tty+" >"+tty, "") })
		view.WaitFor(want)
		view.Keys("q")
		inbox.Wait()
	}
	person := client.New(paths.Of(u.Home))
	peek, err := person.Peek(t.Context(), "claude-1")
	u.Must(err)
	_, err = person.Answer(t.Context(), session.Answer{Session: "claude-1", Fingerprint: peek.Fingerprint, Option: 3})
	u.Must(err)
	if got := decision(); !strings.Contains(got, `"deny"`) {
		t.Errorf("the hook printed %q", got)
	}
}

func TestConfigApplyInstallsWhatHoldNeedsAndUninstallRestoresIt(t *testing.T) {
	const file, mine = ".claude/settings.json", `{"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command": "mine"}]}]}}`
	u := newUser(t)
	u.Write(file, []byte(mine))
	u.Run("integration", "install", "claude", "--yes")
	if strings.Contains(u.read(file), "hold") {
		t.Errorf("it has a hook that nobody asked for: %s", u.read(file))
	}
	u.Configure("[inbox]\nhold = ['claude', 'codex', 'gemini']")
	printed := u.Run("config", "apply", "--yes")
	if !strings.Contains(printed, `"timeout": 86400`) || !strings.Contains(printed, "gemini cannot hand") || strings.Contains(printed, "codex cannot") {
		t.Errorf("it printed\n%s", printed)
	}
	if again := u.Run("config", "apply"); strings.Contains(again, "needs the integration") {
		t.Errorf("a second time, it printed\n%s", again)
	}
	u.Write(file, []byte(u.read(file)+"\n")) // an edit of the person's
	u.Configure("")
	u.Run("integration", "uninstall", "claude", "--yes")
	if got := u.read(file); gjson.Get(got, "@ugly").Raw != gjson.Get(mine, "@ugly").Raw {
		t.Errorf("it has left %s", got)
	}
}
