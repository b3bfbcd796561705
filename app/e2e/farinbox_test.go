//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestAFarDialogIsAnsweredOnlyIfItsHostAllowsThat(t *testing.T) {
	r := newRig(t)
	far := r.farHost()
	far.configure("inbox.answers = true")
	agent := far.StandIn(providertest.Options{})
	agent.Set(session.NeedsApproval)
	far.StartApp("daemon")
	r.StartApp("daemon")
	r.AwaitState("claude-1@build", session.NeedsApproval)
	inbox := r.Pane(providertest.Options{}, r.Program, "inbox", "claude-1@build")
	const refusal = "build: its screens and questions stay there"
	inbox.WaitFor(refusal)

	far.configure("inbox.answers = true\ninbox.remote = true")
	far.Wait("the setting to wait for approval", func() bool { return strings.Contains(far.RunProgram(far.Program, "status"), "inbox.remote") })
	inbox.Keys("1")
	inbox.WaitFor(refusal)
	if typed := agent.Typed(); typed != "" {
		t.Fatalf("with the setting off, the agent got %q", typed)
	}

	far.RunProgram(far.Program, "config", "apply", "--yes")
	inbox.WaitFor(`(?s)Do you want to proceed\?.*1-2 answer`)
	inbox.Keys("1")
	r.Wait("the answer", func() bool { return agent.Typed() != "" })
	agent.Set(session.Running)
	inbox.WaitFor(`claude-1@build: answered “Yes”`)
	if typed := agent.Typed(); typed != "\r" {
		t.Errorf("the agent got %q", typed)
	}

	agent.Set(session.NeedsInput)
	inbox.WaitFor("NEEDS INPUT")
	far.configure("inbox.answers = true")
	r.Pane(providertest.Options{}, r.Program, "inbox", "claude-1@build").WaitFor(refusal)
}
