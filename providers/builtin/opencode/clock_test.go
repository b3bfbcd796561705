package opencode

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestATurnAfterTheClockIsSetBackIsTheNewest(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.Want(session.Done, "")
	first := f.Verdict().At
	f.Pass(-time.Hour)
	f.LookOnce()
	f.ask()
	f.Want(session.Running, "")
	f.end(stop)
	f.Want(session.Done, "")
	if second := f.Verdict().At; !second.Before(first) {
		t.Errorf("the second turn is dated %v, and the first %v", second, first)
	}
}
