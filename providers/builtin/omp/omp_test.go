package omp

import (
	"fmt"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/rules/rulestest"
)

func TestScreens(t *testing.T) {
	const rest = "idle|done|error"
	rulestest.Screens(t, New().Rules(), "\n π > ◒ mock-model ▶─1%%───128K─\n╰─ %s\n π > ◒ mock-model ▶─1%%───128K─\n╰─\n", map[string]string{
		"approval": "needs_approval", "question": "needs_input", "working": "running", "shell": "running",
		"done": rest, "fresh": rest, "draft": rest, "model": "", "overflow": "error",
	})
}

func TestDialogs(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval": ">Approve | Approve bash for this session | Deny", "question": ">Red | Blue | ~Other: type your own", "done": "",
	})
}

func TestANameThatMayBeAPromptIsNotShown(t *testing.T) {
	for fields, want := range map[string]string{
		`"title":"Sign-in work","source":"auto"`:                          "Sign-in work",
		`"title":"Mend the","source":"user"`:                              "Mend the",
		`"title":"Mend the login","source":"auto"`:                        "",
		`"title":"Any prompt","source":"auto","trigger":"another-import"`: "",
	} {
		var log transcript
		log.Record([]byte(`{"type":"message","message":{"role":"user","content":[{"text":"Mend the login page"}]}}`))
		log.Record([]byte(`{"type":"title_change",` + fields + `}`))
		if got := log.title(); got != want {
			t.Errorf("%s shows as %q, want %q", fields, got, want)
		}
	}
}

func TestTheLastRetryKeepsItsReason(t *testing.T) {
	var log transcript
	log.Record([]byte(`{"type":"message","message":{"role":"assistant","stopReason":"error","errorStatus":429,"errorMessage":"Retry budget exhausted"}}`))
	if got := log.Turn().Latest().Failure; got != session.ReasonLimit {
		t.Errorf("the reason is %q", got)
	}
}

func TestAnAnsweredApprovalThatLingersOnScreenIsOlderThanTheTurnsStep(t *testing.T) {
	var log transcript
	for second, fields := range []string{
		`"type":"message","message":{"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"a","name":"bash"}]}`,
		`"type":"custom","customType":"tool_approval_requested","data":{"toolCallId":"a"}`,
		`"type":"custom","customType":"tool_approval_resolved","data":{"toolCallId":"a"}`,
		`"type":"message","message":{"role":"toolResult","toolCallId":"a"}`,
	} {
		log.Record(fmt.Appendf(nil, `{"timestamp":"2026-01-02T15:00:0%dZ",%s}`, second, fields))
		step := log.step()
		if second >= 2 && (step.States != session.SetOf(session.Running) || step.At.Second() != 2) {
			t.Errorf("after %s: got %+v", fields, step)
		}
	}
}
