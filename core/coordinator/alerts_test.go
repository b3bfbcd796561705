package coordinator

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

var approval, done = session.SetOf(session.NeedsApproval), session.SetOf(session.Done)

func TestAlertsAreOrderedByKindThenAge(t *testing.T) {
	inRig(t, func(r *rig) {
		for pid, s := range []session.State{session.Done, session.NeedsInput, session.NeedsApproval, session.Error, session.NeedsApproval, session.Running} {
			r.arrive(pid)
			r.report(pid, s)
		}
		r.alerts("a-3:needs_approval! a-5:needs_approval! a-2:needs_input! a-4:error! a-1:done!")
	})
}

func TestOneEventGivesOneAlertThatEndsWithItsCause(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.claim(1, session.OSC, session.Blocked, time.Now())
		r.alerts("a-1:needs_approval!")
		r.claim(1, session.Screen, session.SetOf(session.NeedsInput), time.Now())
		r.report(1, session.NeedsInput)
		r.alerts("a-1:needs_input")
		r.report(1, session.Running)
		r.alerts("")
	})
}

func TestOneOddFrameRingsNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.claim(1, session.Screen, approval, time.Now())
		r.alerts("a-1:needs_approval!")
		r.claim(1, session.Screen, session.Unblocked, time.Now())
		r.claim(1, session.Screen, approval, time.Now())
		r.alerts("a-1:needs_approval")
	})
}

func TestIgnoreHidesThatEventOnly(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.do(r.Ignore, "a-1")
		r.pass(time.Hour)
		r.alerts("")
		if s := r.Status(); s.Blocked() != 1 {
			t.Error("an ignored session is not counted as blocked")
		}
		r.report(1, session.NeedsApproval) // the next dialog, with no running seen between
		r.alerts("a-1:needs_approval!")
	})
}

func TestFocusHushesABlockedAlertWhichReturnsOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.alerts("a-1:needs_approval!")
		r.focus("a-1")
		r.pass(119 * time.Second)
		r.alerts("a-1:needs_approval~")
		r.pass(time.Second)
		r.alerts("a-1:needs_approval!")
		r.focus("a-1")
		r.pass(time.Hour)
		r.alerts("a-1:needs_approval~")
	})
}

func TestFocusOrViewingEndsOnlyDoneAndError(t *testing.T) {
	inRig(t, func(r *rig) {
		for pid, s := range []session.State{session.Done, session.Error, session.NeedsInput} {
			r.arrive(pid)
			r.report(pid, s)
		}
		r.Viewed("a-2")
		r.Viewed("a-3")
		r.focus("a-1")
		r.alerts("a-3:needs_input!")
	})
}

func TestAnOldTurnIsNoNews(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.claim(1, session.Report, done, time.Now().Add(-time.Minute))
		r.alerts("")
		finished := r.report(1, session.Done)
		r.alerts("a-1:done!")
		r.report(1, session.Running) // a compaction, after which the last turn's end shows again
		r.claim(1, session.Report, done, finished)
		r.alerts("a-1:done") // still unread, and not rung again
		r.do(r.Ignore, "a-1")
		r.report(1, session.Running)
		r.claim(1, session.Report, done, finished)
		r.alerts("")
	})
}

func TestARestartRepeatsNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		states := []session.State{session.NeedsApproval, session.NeedsApproval, session.Done, session.Done, session.Running, session.Running}
		began := make([]time.Time, len(states))
		for pid, s := range states {
			r.arrive(pid)
			began[pid] = r.report(pid, s)
		}
		r.alerts("a-1:needs_approval! a-2:needs_approval! a-3:done! a-4:done!")
		r.do(r.Ignore, "a-2")
		r.focus("a-4")
		r.restart()
		// The last two moved on while AgentDeck was away.
		states[4], states[5] = session.Done, session.NeedsInput
		began[4], began[5] = time.Now().Add(-time.Second), time.Now().Add(-time.Second)
		for pid, s := range states {
			r.arrive(pid)
			r.claim(pid, session.Transcript, session.ToolOpen, began[pid]) // evidence comes in any order
			r.claim(pid, session.Report, session.SetOf(s), began[pid])
		}
		r.alerts("a-1:needs_approval a-2:needs_approval~ a-6:needs_input! a-3:done a-5:done")
		if since := r.Status().Sessions[0].Since; !since.Equal(began[0]) {
			t.Errorf("the wait began at %v, want %v", since, began[0])
		}
	})
}

func TestARestartRepeatsNoDialogKnownOnlyFromTheScreen(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.claim(1, session.Screen, approval, time.Time{})
		r.alerts("a-1:needs_approval!")
		r.restart()
		r.arrive(1)
		r.claim(1, session.Screen, approval, time.Time{})
		r.alerts("a-1:needs_approval")
	})
}

func TestAHungAgentIsQuietAndToldOfOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		began := r.report(1, session.Running)
		record := func(at time.Time) {
			r.Post(session.Update{Key: key(1), Facts: &session.Facts{Recorded: at}})
			r.Flush()
		}
		check := func(quiet, rings bool) {
			t.Helper()
			if s := r.Status().Sessions[0]; s.State != session.Running || s.QuietSince.IsZero() == quiet || s.QuietRing.IsZero() == rings {
				t.Errorf("%s, quiet since %v, rings at %v; want running, %v, %v", s.State, s.QuietSince, s.QuietRing, quiet, rings)
			}
		}
		record(began)
		r.pass(9 * time.Minute)
		check(false, false)
		r.pass(time.Minute)
		check(true, true)
		r.restart()
		r.arrive(1)
		r.claim(1, session.Report, session.SetOf(session.Running), began)
		record(began)
		check(true, false)
		record(time.Now())
		check(false, false)
	})
}

func TestAStoppedProcessIsUnknown(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.alerts("a-1:needs_approval!")
		r.Post(session.Update{Key: key(1), Place: &session.Place{Provider: "a", Suspended: true}})
		r.Flush()
		r.alerts("")
		r.arrive(1)
		r.alerts("a-1:needs_approval")
	})
}

func TestADialogThatMayHaveReplacedAnotherIsNeverHidden(t *testing.T) {
	inRig(t, func(r *rig) {
		reworded := func() { r.claim(1, session.Screen, approval, time.Now()) }
		r.arrive(1)
		reworded()
		r.alerts("a-1:needs_approval!")
		r.pass(time.Minute)
		reworded()
		r.alerts("a-1:needs_approval")
		r.do(r.Ignore, "a-1")
		reworded()
		r.alerts("a-1:needs_approval!")
		for range 2 { // the person is at the pane, and each new dialog has its own reminder
			r.focus("a-1")
			reworded()
			r.alerts("a-1:needs_approval~")
			r.pass(2 * time.Minute)
			r.alerts("a-1:needs_approval!")
		}
	})
}

func TestARestartBetweenADialogAndItsReportRepeatsNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.claim(1, session.Screen, approval, time.Now())
		r.alerts("a-1:needs_approval!")
		reported := time.Now()
		r.restart()
		r.arrive(1)
		r.claim(1, session.Report, approval, reported)
		r.alerts("a-1:needs_approval")
	})
}
