package push

import (
	"slices"
	"testing"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

func TestAPushSaysWhyTheTurnFailed(t *testing.T) {
	s := &session.Snapshot{Sessions: []session.Session{{ID: "a-1", State: session.Error, Reason: session.ReasonAuth}}}
	e := eventOf(attention.Notice{Session: "a-1", Kind: session.Error}, s)
	if e.Message != "a-1 stopped: SIGN IN" || e.Reason != session.ReasonAuth || !slices.Contains(e.environ(), "AGENTDECK_REASON=auth") {
		t.Errorf("got %+v", e)
	}
}
