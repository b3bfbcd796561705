package pi

import (
	"fmt"
	"testing"
	"time"

	"agentdeck/core/session"
)

func failedWith(errorMessage string) string {
	return chatMessage(fmt.Sprintf(`"role":"assistant","stopReason":"error","errorMessage":%q`, errorMessage))
}

func TestAFailedTurnHasTheReasonOfItsCodeAndNotOfItsMessage(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`401: {"message":"ZEBRA"}`:                session.ReasonAuth,
		`429 {"type":"error"}`:                    session.ReasonLimit,
		`529: {}`:                                 session.ReasonOverloaded,
		`400: {"code":"context_length_exceeded"}`: session.ReasonContext,
		`Connection error 401: ZEBRA`:             session.ReasonOther,
	} {
		f := newFixture(t)
		f.write(prompt, failedWith(given))
		f.Want(session.Error, "")
		got := f.Verdict().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestItIsRetryingUntilTheModelAnswers(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, failedWith("529: {}"), retry)
	f.Want(session.Running, "")
	if !f.Verdict().Retrying {
		t.Error("it is not retrying")
	}
	f.write(calls("bash", ""))
	f.Want(session.Running, "bash")
	if f.Verdict().Retrying {
		t.Error("it is still retrying")
	}
}

func TestAnOverflowIsAnErrorUnlessItIsCompacted(t *testing.T) {
	overflow := func() *fixture {
		f := newFixture(t)
		f.write(prompt, failedWith(`400 {"error":{"message":"ZEBRA"}}`), retry)
		f.Pass(time.Second)
		f.LookOnce()
		return f
	}
	f := overflow()
	compacting := f.Verdict(session.Claim{Source: session.Screen, States: session.SetOf(session.Running)})
	gaveUp := f.Verdict(session.Claim{Source: session.Screen, States: session.AtRest})
	if compacting.State != session.Running || gaveUp.State != session.Error || gaveUp.Failure != session.ReasonContext {
		t.Errorf("with a spinner: %+v; at the prompt: %+v", compacting, gaveUp)
	}
	f.Want(session.Error, "") // with no screen, once a compaction has had its time

	f = overflow()
	f.write(`{"type":"compaction","timestamp":"$T"}`)
	f.Want(session.Running, "")
	f.write(finished)
	f.Want(session.Done, "")
	f.Never(session.Error)
}
