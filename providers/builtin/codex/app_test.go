package codex

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// inApp returns a fixture whose thread is in an app's own server, with a turn begun under the given settings.
func inApp(t *testing.T, settings string) *fixture {
	f := newEmbedded(t)
	f.id = uuid(f.Tick())
	f.w.agent.Thread = f.id
	f.w.agent.App = session.DesktopApp
	turn := uuid(f.Tick())
	f.write(meta(f.id, ""), started(turn), record("turn_context", fmt.Sprintf(`"turn_id":%q,%s`, turn, settings)), prompt)
	return f
}

const asksYou = `"approval_policy":"on-request"`

func TestACallThatDoesNotStartWaitsForApproval(t *testing.T) {
	for _, tool := range []string{"exec_command", "apply_patch"} {
		f := inApp(t, asksYou)
		f.write(toolCall("a", tool))
		f.LookOnce()
		if got := f.Verdict(); got.State != session.Running {
			t.Errorf("%s, just called: got %+v", tool, got)
		}
		f.Pass(startsWithin)
		f.LookOnce() // it would look again for as long as the call waits
		if got := f.Verdict(); got.State != session.NeedsApproval || got.Tool != tool {
			t.Errorf("%s: got %+v", tool, got)
		}
		f.write(output("a", ""))
		f.Want(session.Running, "")
	}
}

func TestASilentCallIsNoApprovalWhereNobodyWouldBeAsked(t *testing.T) {
	command := toolCall("a", "exec_command")
	for name, c := range map[string]struct {
		settings string
		records  []string
	}{
		"it never asks":       {settings: `"approval_policy":"never"`, records: []string{command}},
		"a model reviews":     {settings: asksYou + `,"approvals_reviewer":"auto_review"`, records: []string{command}},
		"another tool":        {settings: asksYou, records: []string{toolCall("a", "write_stdin")}},
		"its command is over": {settings: asksYou, records: []string{command, item(`"type":"CommandExecution"`)}},
	} {
		t.Run(name, func(t *testing.T) {
			f := inApp(t, c.settings)
			f.write(c.records...)
			f.Pass(time.Minute)
			f.LookOnce()
			if got := f.Verdict(); got.State.Blocked() || !f.Wait.Deadline.IsZero() {
				t.Errorf("got %+v, and a deadline of %v", got, f.Wait.Deadline)
			}
		})
	}
}

func TestOnlyAnAppsOwnPromptedThreadsInTheDaemonAreSessions(t *testing.T) {
	f := newEmbedded(t)
	v := view{daemon: session.Key{PID: -1}, threads: map[string]thread{}}
	add := func(t thread, header string) string {
		t.id = uuid(f.Tick())
		v.threads[t.id] = t
		if header != "" {
			f.in(t.id, func() { f.write(meta(t.id, header)) })
		}
		return t.id
	}
	const desktop = `,"originator":"Codex Desktop"`
	want := provider.Found{Key: v.daemon, Detached: true}
	want.Thread = add(thread{otherClient: true}, desktop)
	add(thread{owner: session.Key{PID: -2}}, desktop) // resumed in a terminal
	add(thread{otherClient: true}, `,"originator":"some_sdk"`)
	add(thread{otherClient: true}, desktop+`,"parent_thread_id":"a"`)
	add(thread{otherClient: true}, desktop+`,"source":{"subagent":"review"}`)
	add(thread{otherClient: true, status: lost}, desktop)
	unprompted := add(thread{otherClient: true}, "")

	apps := appThreads{home: home(f.Home)}
	found, awaited := apps.sessions(v)
	if !slices.Equal(found, []provider.Found{want}) || !slices.Equal(awaited, apps.home.days(unprompted)) {
		t.Errorf("found %+v and awaits %v; want only %+v", found, awaited, want)
	}
}
