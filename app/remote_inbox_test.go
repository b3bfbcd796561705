//go:build unix

package app

import (
	"strings"
	"testing"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

const farAgent = "claude-1@build"

// sharedInbox returns two users, the second of whom is a host that shares its inbox, and an agent of that one.
func sharedInbox(t *testing.T, more string) (u, far *user, agent *providertest.StandIn) {
	u, far = linked(t, "")
	far.Configure("inbox.remote = true\n" + more)
	agent = far.StandIn(providertest.Options{})
	far.Daemon()
	u.Daemon()
	u.Sees(farAgent + ":idle")
	return u, far, agent
}

func (u *user) socket() protocol.Caller { return client.New(paths.Of(u.Home)) }

func (u *user) peek(id string) session.Peek {
	u.T.Helper()
	peek, err := protocol.Peek.Call(u.T.Context(), u.socket(), id)
	u.Must(err)
	return peek
}

func TestAHostsQuestionIsAnsweredHereAndItsDialogOnlyWithAnswersOn(t *testing.T) {
	u, far, agent := sharedInbox(t, "")
	agent.Set(session.Running)
	agent.Run("(agentdeck ask-human --json Sure? Yes No >~/asking && mv ~/asking ~/reply) >/dev/null 2>&1 &", "")
	u.Await("the question", func(s deck.Status) bool { return s.Sessions[0].Asks })
	shown := make(chan string, 1)
	go func() {
		id, _ := protocol.AwaitWindow.Call(t.Context(), u.socket(), protocol.None{}) // as an app with a window does
		shown <- id
	}()
	u.Wait("Focus to open the question in the window", func() bool {
		_, _ = protocol.Do.Call(t.Context(), u.socket(), protocol.IntentOf(session.Intent{Op: session.OpFocus, Target: farAgent})) // it fails until the window is on offer
		return len(shown) > 0
	})
	if id := <-shown; id != farAgent {
		t.Errorf("the window was sent to %q", id)
	}
	question := u.peek(farAgent)
	_, err := protocol.Answer.Call(t.Context(), u.socket(), session.Answer{Session: farAgent, Fingerprint: question.Fingerprint, Option: 2})
	u.Must(err)
	u.Wait("the reply", func() bool { return far.read("reply") != "" })
	if reply := strings.Join(strings.Fields(far.read("reply")), ""); question.Text != "Sure?" || !strings.Contains(reply, `"label":"No","human":true`) {
		t.Errorf("%+v got the reply %s", question, reply)
	}

	agent.Set(session.NeedsApproval)
	u.Sees(farAgent + ":needs_approval")
	if dialog := u.peek(farAgent); !strings.Contains(dialog.Text, "proceed?") || dialog.Options != nil || !strings.Contains(dialog.Refusal, "inbox.answers") {
		t.Errorf("the dialog is %+v", dialog)
	}
	if kept := u.Run("status", "--json") + u.read(".local/state/agentdeck/agentdeck.log"); strings.Contains(kept, mockmodel.Marker) || strings.Contains(kept, "Sure?") {
		t.Errorf("text was kept: %s", kept)
	}
}

func TestAHostsHeldRequestIsForWhoeverMayAnswerItWhileTheHostAllows(t *testing.T) {
	u, far, agent := sharedInbox(t, "inbox.hold = ['claude']")
	agent.Set(session.NeedsApproval)
	far.Sees("claude-1:needs_approval")
	decided := make(chan session.Decision, 1)
	go func() {
		decision, _ := protocol.Hold.Call(t.Context(), far.socket(), session.Request{Conversation: agent.Conversation(), Text: "make", Rule: "Bash(make)"})
		decided <- decision
	}()
	u.Await("the request", func(s deck.Status) bool { return s.Sessions[0].Held })

	reader := protocol.RemoteCallerOf(session.Caller{Session: "codex-1", Grants: session.GrantRead})
	if _, err := protocol.LinkPeek.Call(t.Context(), far.socket(), protocol.RemotePeek{By: reader, Session: "claude-1"}); err == nil {
		t.Error("an agent without respond saw the request")
	}
	request := u.peek(farAgent)
	answer := session.Answer{Session: farAgent, Fingerprint: request.Fingerprint, Option: 2, Rule: request.Options[1].Rule}

	far.Configure("inbox.hold = ['claude']")
	u.Wait("the host to stop sharing", func() bool {
		_, err := protocol.Peek.Call(t.Context(), u.socket(), farAgent)
		return err != nil
	})
	if _, err := protocol.Answer.Call(t.Context(), u.socket(), answer); err == nil || !strings.Contains(err.Error(), "inbox.remote") {
		t.Fatalf("with the setting off, the answer got %v", err)
	}

	far.Configure("inbox.remote = true\ninbox.hold = ['claude']")
	far.Run("config", "apply", "--yes")
	_, err := protocol.Answer.Call(t.Context(), u.socket(), answer)
	u.Must(err)
	if decision := <-decided; decision != session.AllowAlways {
		t.Errorf("the decision is %q", decision)
	}
}
