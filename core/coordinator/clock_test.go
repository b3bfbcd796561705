package coordinator

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// jump moves the wall clock alone. A jump forward is also what a sleep looks like.
func (r *rig) jump(by time.Duration) {
	r.skew.Add(int64(by))
	r.Flush()
}

func TestAClockSetBackHidesNoAlertAndRepeatsNone(t *testing.T) {
	for _, once := range []bool{false, true} {
		inRig(t, func(r *rig) {
			say := func(s session.State, at time.Time) {
				r.Post(session.Update{Key: key(1), Claims: []session.Claim{{States: session.SetOf(s), At: at, Once: once}}})
				r.pass(time.Second)
			}
			r.arrive(1)
			before := r.now()
			say(session.Done, before)
			r.alerts("a-1:done!")
			r.jump(-time.Hour)
			say(session.Done, before)
			r.alerts("a-1:done")
			if age := r.now().Sub(r.Status().Sessions[0].Since); age != 2*time.Second {
				t.Errorf("it has been done for %v, want 2s", age)
			}
			for _, s := range []session.State{session.Done, session.NeedsApproval, session.Error} {
				say(session.Running, r.now())
				say(s, r.now())
				r.alerts("a-1:" + s.String() + "!")
			}
			r.pass(2 * time.Hour) // the clock passes the old times again
			r.arrive(1)
			r.alerts("a-1:error")
		})
	}
}

func TestAClockSetBackWhileAgentDeckWasAwayHidesNoAlert(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		finished := r.report(1, session.Done)
		r.alerts("a-1:done!")
		r.skew.Add(int64(-time.Hour))
		r.restart()
		r.arrive(1)
		r.claim(1, session.Report, done, finished)
		r.alerts("a-1:done")
		r.report(1, session.Done)
		r.alerts("a-1:done!")
	})
}

func TestADialogBeatsARunningFromBeforeTheClockWasSetBack(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.jump(-time.Hour)
		r.claim(1, session.Screen, approval, r.now())
		r.alerts("a-1:needs_approval!")
	})
}

func TestTheButtonsWorkOnAfterTheClockIsSetBack(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.jump(-time.Hour)
		r.pass(time.Second)
		go func() {
			ignore := <-r.Intents()
			result, err := r.Ignore(ignore.Target)
			r.Finish(ignore, result, err)
		}()
		if err := r.Press(r.t.Context(), deck.Edge{Button: 4, Motion: deck.Tap}); err != nil {
			t.Fatal(err)
		}
		r.alerts("")
		r.report(1, session.Done)
		r.jump(-time.Hour)
		r.pass(time.Minute)
		if page := r.Status().Page; page != deck.PageHome {
			t.Errorf("a done alert still holds the deck on %s", page)
		}
	})
}

func TestTheReminderCountsWakingTimeAlone(t *testing.T) {
	for _, by := range []time.Duration{8 * time.Hour, -time.Hour} {
		inRig(t, func(r *rig) {
			r.arrive(1)
			r.report(1, session.NeedsApproval)
			r.alerts("a-1:needs_approval!")
			r.focus("a-1")
			r.pass(time.Minute)
			r.jump(by)
			r.pass(59 * time.Second)
			r.alerts("a-1:needs_approval~")
			r.pass(time.Second)
			r.alerts("a-1:needs_approval!")
		})
	}
}

func TestAClockSetBackLengthensNoSnooze(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.alerts("a-1:needs_approval!")
		_ = r.snooze(15 * time.Minute) // the alert is there
		r.jump(-24 * time.Hour)
		r.pass(14 * time.Minute)
		r.alerts("")
		r.pass(time.Minute)
		r.alerts("a-1:needs_approval!")
	})
}

func TestASleepIsNeitherQuietNorAStall(t *testing.T) {
	inRig(t, func(r *rig) {
		for pid, source := range []session.Source{session.Report, session.Transcript} {
			r.arrive(pid)
			r.claim(pid, source, session.SetOf(session.Running), r.now())
			r.Post(session.Update{Key: key(pid), Facts: &session.Facts{Recorded: r.now()}})
		}
		check := func(quiet bool, second session.State) session.Session {
			t.Helper()
			s := r.Status().Sessions
			if s[0].QuietRing.IsZero() == quiet || s[1].State != second {
				t.Errorf("the first rings as quiet at %v and the second is %s; want %v and %s", s[0].QuietRing, s[1].State, quiet, second)
			}
			return s[0]
		}
		r.pass(time.Second)
		r.jump(8 * time.Hour)
		check(false, session.Running)
		r.pass(10 * time.Minute)
		before := check(true, session.Unknown)
		r.jump(8 * time.Hour)
		r.pass(time.Hour)
		if after := check(true, session.Unknown); !after.QuietRing.Equal(before.QuietRing) || !after.QuietSince.Equal(before.QuietSince) {
			t.Error("a second sleep made the same silence news again")
		}
	})
}

func TestOneAgentsAbsurdFiguresSpoilNoStatus(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		far := time.Unix(time.Now().UnixMilli(), 0)
		r.Post(session.Update{
			Key: key(1), Claims: []session.Claim{{States: approval, At: time.Unix(-far.Unix(), 0)}},
			Facts: &session.Facts{
				CostUSD: new(math.Inf(1)), TurnStart: far, TurnEnd: far,
				Limits: []session.Limit{{UsedPercent: math.NaN()}, {UsedPercent: 5, At: far, ResetsAt: far}},
			},
		})
		r.Flush()
		r.alerts("a-1:needs_approval!")
		if _, err := json.Marshal(protocol.StatusOf(r.Status())); err != nil || len(r.Status().Sessions[0].Limits) != 1 {
			t.Errorf("%v: %+v", err, r.Status())
		}
	})
}
