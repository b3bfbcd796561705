package deck_test

import (
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

func TestContinueAtTheResetIsAskedForOnlyOnceItIsChosen(t *testing.T) {
	want := session.Intent{Op: session.OpContinueAtReset, Target: "claude-1"}
	atLimit().press(3, deck.Hold).shows(t, deck.PageAtReset, "claude-1").asked(t).tap(3).asked(t, want)
	atLimit().press(3, deck.Hold).tap(2).tap(3).asked(t)
	atLimit().press(3, deck.Hold).wait(time.Hour).asked(t).shows(t, deck.PageAlert, "claude-1")
	atLimit().tap(3).asked(t, focusOn("claude-1"))
	atLimit().change(dropFirstAlert).wait(time.Second).tap(3).tap(1).tap(1).tap(3).shows(t, deck.PageAtReset, "claude-1").tap(3).asked(t, want)
}

func TestWithNoKnownResetNothingIsOffered(t *testing.T) {
	unknown := func(r *rig) {
		for i := range r.Sessions {
			r.Sessions[i].Limits = nil
		}
	}
	atLimit().change(unknown).press(3, deck.Hold).asked(t, focusOn("claude-1"))
}
