package copilot

import (
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestAFailedTurnHasTheReasonOfItsCodeAndNotOfItsMessage(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`"errorType":"authentication","statusCode":401`:   session.ReasonAuth,
		`"errorType":"rate_limit","statusCode":429`:       session.ReasonLimit,
		`"errorType":"query","statusCode":529`:            session.ReasonOverloaded,
		`"errorType":"query","message":"Last error: 429"`: session.ReasonOther,
	} {
		log := watchtest.Feed[events](t, `{"type":"user.message","timestamp":"2027-01-03T02:00:00Z"}
{"type":"session.error","timestamp":"2027-01-03T02:00:01Z","data":{`+given+"}}\n")
		got := log.turn.Latest().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
