package coordinator

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

func (r *rig) die(pid int) {
	r.Post(session.Update{Key: key(pid), Gone: true, Died: true})
	r.pass(time.Millisecond)
}

// script has a script give a state, and exit.
func (r *rig) script(pid int, state session.State) {
	r.Post(session.Update{Key: key(pid), Place: &session.Place{Provider: "job", Dir: "/src/shop", Script: true}})
	r.pass(time.Millisecond)
	r.Post(session.Update{Key: key(pid), Claims: []session.Claim{{States: session.SetOf(state), At: r.now(), Once: true}}})
	r.die(pid)
}

func TestOnlyADeathWithWorkUnfinishedIsAnError(t *testing.T) {
	turn := func(r *rig, over bool) {
		facts := session.Facts{TurnStart: r.now()}
		if over {
			facts.TurnEnd = r.now()
		}
		r.Post(session.Update{Key: key(1), Facts: &facts})
	}
	withdraw := func(r *rig) { r.claim(1, session.Report, 0, time.Time{}) }
	for name, c := range map[string]struct {
		before func(*rig)
		alerts string
	}{
		"running":            {func(r *rig) { r.report(1, session.Running) }, "a-1:error!"},
		"at an approval":     {func(r *rig) { r.report(1, session.Running); r.report(1, session.NeedsApproval) }, "a-1:error!"},
		"found at a dialog":  {func(r *rig) { turn(r, false); r.report(1, session.NeedsInput) }, "a-1:error!"},
		"its files go first": {func(r *rig) { r.report(1, session.Running); withdraw(r) }, "a-1:error!"},
		"with a prompt held": {func(r *rig) { r.Post(session.Update{Key: key(1), Outbox: &session.Outbox{Queued: 1}}) }, "a-1:error!"},

		"idle":                {func(r *rig) { r.report(1, session.Running); r.report(1, session.Idle) }, ""},
		"done, and unread":    {func(r *rig) { r.report(1, session.Running); r.report(1, session.Done) }, ""},
		"at its trust screen": {func(r *rig) { r.report(1, session.NeedsApproval) }, ""},
		"idle, then asks for trust": {func(r *rig) {
			r.Post(session.Update{Key: key(1), Facts: &session.Facts{}})
			r.report(1, session.Idle)
			r.report(1, session.NeedsApproval)
		}, ""},
		"asked after a turn": {func(r *rig) { r.report(1, session.Running); turn(r, true); r.report(1, session.NeedsInput) }, ""},
		"long unknown":       {func(r *rig) { r.report(1, session.Running); withdraw(r); r.pass(time.Minute) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.arrive(1)
				c.before(r)
				r.die(1)
				r.alerts(c.alerts)
				if listed := len(r.Status().Sessions) > 0; listed != (c.alerts != "") {
					t.Errorf("the sessions are %+v", r.Status().Sessions)
				}
			})
		})
	}
}

func TestADeathStaysThroughARestartUntilItIsSeen(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.die(1)
		r.alerts("a-1:error!")
		r.pass(48 * time.Hour)
		r.restart()
		r.alerts("a-1:error")
		if s := r.Status().Sessions[0]; !s.Ended || s.Dir != "/src/shop" || s.Check(session.OpQueue) == nil {
			t.Errorf("it is listed as %+v", s)
		}
		r.do(r.Ignore, "a-1")
		r.ids("")
		r.restart()
		r.ids("")
	})
}

func TestAnEndedSessionStaysWhileItHoldsPrompts(t *testing.T) {
	inRig(t, func(r *rig) {
		unsent := session.Update{Key: key(1), Place: &session.Place{Provider: "a"}, Outbox: &session.Outbox{Queued: 1}, Gone: true, Died: true}
		r.Post(unsent)
		r.pass(time.Second)
		r.alerts("a-1:error!")
		r.do(r.Ignore, "a-1")
		r.ids("a-1=1")
		r.restart()
		r.Post(unsent)
		r.pass(time.Second)
		r.alerts("")
		r.ids("a-1=1")
		r.Post(session.Update{Key: key(1), Outbox: &session.Outbox{}})
		r.pass(time.Second)
		r.ids("")
	})
}

func TestAnEndedSessionThatWasSeenKeepsItsFolderThroughARestart(t *testing.T) {
	inRig(t, func(r *rig) {
		queued := &session.Outbox{Queued: 1}
		r.arrive(1)
		r.Post(session.Update{Key: key(1), Outbox: queued})
		r.die(1)
		r.do(r.Ignore, "a-1")
		r.restart()
		r.Post(session.Update{Key: key(1), Place: &session.Place{Provider: "a"}, Outbox: queued, Gone: true, Died: true})
		r.pass(time.Second)
		if s := r.Status().Sessions[0]; s.Dir != "/src/shop" {
			t.Errorf("it is listed as %+v", s)
		}
	})
}

// A reporter that has had no answer in time leaves its report on disk, though it may have been heard.
func TestALastReportThatIsHeardTwiceRingsOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		hear := func(state session.State) session.Alert {
			place := session.Place{Provider: "job", Script: true, Seen: r.now().Add(-time.Microsecond)}
			claims := []session.Claim{{States: session.SetOf(state), At: r.now(), Once: true}}
			r.Post(session.Update{Key: key(1), Place: &place, Claims: claims, Gone: true, Died: true})
			r.pass(time.Second)
			return r.Status().Alerts[0]
		}
		first, second := hear(session.Done), hear(session.Done)
		if first != second {
			t.Errorf("the alert was %v, and then %v", first, second)
		}
		hear(session.Error)
		r.alerts("job-1:error!")
	})
}

func TestAShellsReportOutlivesItOnlyIfThatExitsAtOnce(t *testing.T) {
	for lived, want := range map[time.Duration]string{time.Millisecond: "a-1:done!", time.Minute: ""} {
		inRig(t, func(r *rig) {
			r.arrive(1)
			r.Post(session.Update{Key: key(1), Claims: []session.Claim{{States: session.SetOf(session.Done), At: r.now(), Once: true}}})
			r.pass(lived)
			r.die(1)
			r.alerts(want)
		})
	}
}

func TestAScriptsLastWordOutlivesIt(t *testing.T) {
	inRig(t, func(r *rig) {
		r.script(1, session.Done)
		r.script(2, session.Error)
		r.script(3, session.Running)
		r.script(4, session.Idle)
		r.alerts("job-2:error! job-3:error! job-1:done!")
		r.focus("job-1")
		r.ids("job-2=2 job-3=3")
		for pid := range 3 * maxRepeats {
			r.script(10+pid, session.Done)
		}
		if n := len(r.Status().Alerts); n != 2+maxRepeats {
			t.Errorf("after many runs of one script there are %d alerts", n)
		}
	})
}

func TestOnlyADeathInMidTurnIsACrash(t *testing.T) {
	for state, want := range map[session.State]session.Reason{session.Running: session.ReasonCrashed, session.Idle: session.ReasonOther} {
		inRig(t, func(r *rig) {
			r.arrive(1)
			r.report(1, state)
			r.Post(session.Update{Key: key(1), Outbox: &session.Outbox{Queued: 1}})
			r.die(1)
			got := r.Status().Sessions[0]
			if got.State != session.Error || got.Reason != want {
				t.Errorf("it died %s, and is %s with the reason %q", state, got.State, got.Reason)
			}
		})
	}
}

func TestQuittingInMidTurnIsNoCrash(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.Post(session.Update{Key: key(1), Gone: true, Died: true, Quit: true})
		r.pass(time.Millisecond)
		got := r.Status().Sessions[0]
		if got.State != session.Error || got.Reason != session.ReasonOther || !got.Ended {
			t.Errorf("it is %s with the reason %q", got.State, got.Reason)
		}
	})
}
