package gemini

import (
	"fmt"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestAFailedTurnHasTheReasonOfItsCodeAndNotOfItsMessage(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`[API Error: {"error":{"code":401}}]`:                                          session.ReasonAuth,
		`[API Error: {"error":{"code":400,"details":[{"reason":"API_KEY_INVALID"}]}}]`: session.ReasonAuth,
		`[API Error: {"error":{"code":400,"message":"429"}}]`:                          session.ReasonOther,
		`[API Error: fetch failed {"error":{"code":401}}]`:                             session.ReasonOther,
	} {
		log := watchtest.Feed[transcript](t, fmt.Sprintf(`{"type":"user","timestamp":"2027-01-03T02:00:00Z"}
{"type":"error","timestamp":"2027-01-03T02:00:01Z","content":%q}`, given))
		got := log.turn.Latest().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
