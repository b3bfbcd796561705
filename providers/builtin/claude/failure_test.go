package claude

import (
	"slices"
	"testing"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func failedTurn(t *testing.T, fields string) *transcript {
	return watchtest.Feed[transcript](t, `{"type":"user","timestamp":"2027-01-03T02:00:00Z","origin":{"kind":"human"}}
{"type":"assistant","timestamp":"2027-01-03T02:00:01Z","isApiErrorMessage":true,`+fields+"}\n")
}

func TestAFailedTurnHasTheReasonOfItsCodeAndNotOfItsMessage(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`"error":"authentication_failed","apiErrorStatus":401`:     session.ReasonAuth,
		`"error":"rate_limit","apiErrorStatus":429`:                session.ReasonLimit,
		`"error":"server_error","apiErrorStatus":529`:              session.ReasonOverloaded,
		`"error":"server_error","apiError":"connection_failed"`:    session.ReasonNetwork,
		`"error":"invalid_request","apiError":"prompt_too_long"`:   session.ReasonContext,
		`"error":"unknown","message":{"content":"429 rate_limit"}`: session.ReasonOther,
	} {
		got := failedTurn(t, given).turn.Latest().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestAWindowThatIsUsedUpIsKnownUntilTheNextReply(t *testing.T) {
	log := failedTurn(t, `"error":"rate_limit","quotaLimits":{"status":"rejected","resetsAt":1798949201,"rateLimitType":"five_hour"}`)
	full := session.Limit{WindowMinutes: 300, UsedPercent: 100, ResetsAt: time.Unix(1798949201, 0), At: log.recorded}
	earlier := full.At.Add(-time.Minute)
	week := session.Limit{WindowMinutes: 7 * 24 * 60, UsedPercent: 40, At: earlier}
	line := statusLine{last: report.Note{Limits: []session.Limit{{WindowMinutes: 300, UsedPercent: 97, At: earlier}, week}}}

	c := newConversation("id", "")
	c.main.transcript = *log
	facts := c.facts()
	line.complete(&facts)
	if !slices.Equal(facts.Limits, []session.Limit{full, week}) {
		t.Errorf("got %+v", facts.Limits)
	}

	c.main.Record([]byte(`{"type":"assistant","timestamp":"2027-01-03T02:01:00Z","message":{"id":"m","model":"opus"}}`))
	facts = c.facts()
	if facts.Limits != nil {
		t.Errorf("after a reply, it still has %+v", facts.Limits)
	}
}
