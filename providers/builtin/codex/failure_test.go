package codex

import (
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestAFailedTurnHasTheReasonOfItsCodeAndNotOfItsMessage(t *testing.T) {
	for given, want := range map[string]session.Reason{
		`"usage_limit_exceeded"`:                                         session.ReasonLimit,
		`"context_window_exceeded"`:                                      session.ReasonContext,
		`{"http_connection_failed":{"http_status_code":401}}`:            session.ReasonAuth,
		`{"http_connection_failed":{"http_status_code":529}}`:            session.ReasonOverloaded,
		`{"http_connection_failed":{"http_status_code":null}}`:           session.ReasonNetwork,
		`{"response_too_many_failed_attempts":{"http_status_code":429}}`: session.ReasonLimit,
		`"other"`: session.ReasonOther,
	} {
		log := watchtest.Feed[rollout](t, `{"timestamp":"2027-01-03T02:00:00Z","type":"event_msg","payload":{"type":"task_started"}}
{"timestamp":"2027-01-03T02:00:01Z","type":"event_msg","payload":{"type":"task_complete","error":{"message":"401","codex_error_info":`+given+"}}}\n")
		got := log.turn.Latest().Failure
		if got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
