package opencode

import (
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

func TestAFailedTurnOfVersion2HasTheReasonOfItsCode(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`"type":"provider.auth","status":401`:     session.ReasonAuth,
		`"type":"provider.rate-limit"`:            session.ReasonLimit,
		`"type":"provider.transport"`:             session.ReasonNetwork,
		`"type":"provider.internal","status":529`: session.ReasonOverloaded,
		`"status":400,"response":{"body":"{\"error\":{\"code\":\"context_length_exceeded\"}}"}`: session.ReasonContext,
		`"type":"provider.unknown","message":"401"`:                                             session.ReasonOther,
	} {
		var s summary
		s.add("user", 1, gjson.Result{})
		s.add("idle", 2, gjson.Parse(`{"outcome":"failed","error":{`+given+`}}`))
		got := s.log.Latest().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestTheServersRetryIsPartOfTheSameTurn(t *testing.T) {
	var s status
	for i, kind := range []string{"busy", "retry", "busy"} {
		event := gjson.Parse(`{"type":"session.status","properties":{"sessionID":"a","status":{"type":"` + kind + `"}}}`)
		s, _ = s.with(event, millis(i+1))
		claim, _ := reader{}.status(s.Activities)
		if claim.States != running || claim.Retrying != (kind == "retry") || claim.At.UnixMilli() != 1 {
			t.Errorf("after %s: %+v", kind, claim)
		}
	}
}
