package text

import (
	"slices"
	"testing"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

func TestLogHasALineForEachChange(t *testing.T) {
	agent := func(state session.State, tool string) []session.Session {
		return []session.Session{{ID: "agent-1", State: state, Activity: tool, Facts: session.Facts{Title: "fix\x1b[2Jlogin"}}}
	}
	var got []string
	var last *session.Snapshot
	for _, s := range []session.Snapshot{
		{},
		{Sessions: agent(session.Running, "")},
		{Sessions: agent(session.Running, "Read")},
		{Sessions: agent(session.NeedsApproval, "Bash"), Problems: []message.Message{message.Plain("bad\nconfig")}},
		{Problems: []message.Message{message.Plain("bad\nconfig")}},
	} {
		got = append(got, changes(last, &s)...)
		last = &s
	}
	want := []string{"waiting for agents", "agent-1 RUNNING · fix\ufffd[2Jlogin", "agent-1 NEEDS APPROVAL · Bash · fix\ufffd[2Jlogin", "problem: bad config", "agent-1 ended"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
