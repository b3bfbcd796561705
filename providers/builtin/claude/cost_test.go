package claude

import (
	"testing"

	"agentdeck/core/session"
)

func TestAStatusLineThatHasNoCostYetGivesNone(t *testing.T) {
	var line statusLine
	line.last.CostUSD = new(0.0)
	facts := session.Facts{Tokens: &session.Tokens{Input: 100, Output: 5}}
	line.complete(&facts)
	if facts.CostUSD != nil {
		t.Errorf("$%v stands beside spent tokens", *facts.CostUSD)
	}
}
