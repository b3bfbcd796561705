package dispatch

import (
	"strings"
	"testing"

	"agentdeck/core/session"
)

func lockOf(in session.Intent) string { return lockName(newIndex().intents[in.Op].lock, in) }

func TestFocusWaitsForNoSendAndALaunchForNoOtherHost(t *testing.T) {
	send := session.Intent{Op: session.OpQueue, Target: "a-1"}
	if lockOf(send) != "a-1" || lockOf(session.Intent{Op: session.OpClose, Target: "a-1"}) != "a-1" {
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
		if names[lockOf(in)] {
			t.Errorf("%+v waits for another", in)
		}
		names[lockOf(in)] = true
	}
}

func TestAnEditWaitsOnlyOnItsWayToAnotherHost(t *testing.T) {
	here := lockOf(session.Intent{Op: session.OpMute, Target: "a-1"})
	there := lockOf(session.Intent{Op: session.OpMute, Target: "a-1@build"})
	if here != "" || there != "a-1@build" {
		t.Errorf("its locks are %q and %q", here, there)
	}
}

func TestALinkMayAskOnlyAboutSessions(t *testing.T) {
	var allowed []string
	for _, r := range table() {
		if r.link && r.does.intent != "" {
			allowed = append(allowed, string(r.does.intent))
		}
	}
	const want = "focus ignore snooze rename mute unmute continue_at_reset continue queue clear move interrupt close choices history new resume"
	if got := strings.Join(allowed, " "); got != want || AllowedOverLink("with_no_row") {
		t.Errorf("a link may ask for %s", got)
	}
}

func TestEachOperationHasOneRowThatCanWordItsRefusal(t *testing.T) {
	x := newIndex()
	if len(x.intents)+len(x.methods) != len(table()) {
		t.Error("an operation has two rows")
	}
	for _, r := range table() {
		if (r.to == "") != (r.grant == anyone) {
			t.Errorf("%s%s needs %v, to %q", r.does.intent, r.does.method, r.grant, r.to)
		}
	}
}
