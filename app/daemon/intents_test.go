package daemon

import (
	"testing"

	"agentdeck/core/session"
)

func TestFocusWaitsForNoSendAndALaunchForNoOtherHost(t *testing.T) {
	send := session.Intent{Op: session.OpQueue, Target: "a-1"}
	if lockName(send) != "a-1" || lockName(session.Intent{Op: session.OpClose, Target: "a-1"}) != "a-1" {
		t.Error("the controls do not share the session's lock")
	}
	names := map[string]bool{}
	for _, in := range []session.Intent{
		send,
		{Op: session.OpFocus, Target: "a-1"},
		{Op: session.OpFocus},
		{Op: session.OpNew},
		{Op: session.OpNew, Launch: session.Launch{Host: "build"}},
	} {
		if names[lockName(in)] {
			t.Errorf("%+v waits for another", in)
		}
		names[lockName(in)] = true
	}
}
