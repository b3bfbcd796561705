package coordinator

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// transitions checks those since the last check, checkpoints aside, and returns them.
func (r *rig) transitions(want string) []history.Transition {
	r.t.Helper()
	r.pass(0)
	names := map[history.Kind]string{history.Started: "+", history.Ended: "-"}
	taken := slices.DeleteFunc(r.feed.Take(), func(t history.Transition) bool { return t.Kind == history.Checkpoint })
	var got []string
	for _, t := range taken {
		switch t.Kind {
		case history.GapBegan:
			got = append(got, "("+string(t.Cause))
		case history.GapEnded:
			got = append(got, ")")
		default:
			got = append(got, fmt.Sprint(names[t.Kind], t.Session.ID, ":", t.State))
		}
	}
	if text := strings.Join(got, " "); text != want {
		r.t.Fatalf("the transitions are %q, want %q", text, want)
	}
	return taken
}

func TestABurstSkipsNoTransition(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		want := ") +a-1:idle" + strings.Repeat(" a-1:running a-1:needs_input", 500)
		r.report(1, session.Idle)
		for range 500 {
			for _, state := range []session.State{session.Running, session.NeedsInput} {
				r.Post(session.Update{Key: key(1), Claims: []session.Claim{{States: session.SetOf(state), At: r.now()}}})
			}
		}
		r.Post(session.Update{Key: key(1), Gone: true})
		r.transitions(want + " -a-1:needs_input")
	})
}

func TestAKeyHoldsAcrossARestartAndIsNeverReused(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Idle)
		first := r.transitions(") +a-1:idle")[1].Session.Key
		r.restart()
		r.arrive(1)
		r.report(1, session.Idle)
		again := r.transitions("(not_running ) +a-1:idle")[2].Session.Key
		r.Post(session.Update{Key: key(1), Gone: true})
		r.pass(reserveFor + time.Second)
		r.arrive(2)
		r.report(2, session.Idle)
		other := r.transitions("-a-1:idle +a-1:idle")[1].Session.Key
		if again != first || other == first {
			t.Errorf("the key %s became %s, and the next session got %s", first, again, other)
		}
	})
}

func TestAJumpOfTheClockIsAGapOfItsLength(t *testing.T) {
	for by, cause := range map[time.Duration]string{8 * time.Hour: "asleep", -time.Hour: "clock_set_back"} {
		inRig(t, func(r *rig) {
			r.arrive(1)
			r.report(1, session.NeedsApproval)
			r.transitions(") +a-1:needs_approval")
			r.jump(by)
			gap := r.transitions("(" + cause + " )")
			if got := gap[1].At.Sub(gap[0].At); got != by {
				t.Errorf("a jump of %v left a gap of %v", by, got)
			}
		})
	}
}

func TestACrashEndsTheSessionOnceThoughItStaysListed(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.Post(session.Update{Key: key(1), Gone: true, Died: true})
		r.transitions(") +a-1:running -a-1:error")
		r.restart()
		r.ids("a-1=1")
		r.do(r.Ignore, "a-1")
		r.transitions("(not_running )")
	})
}

func TestATransitionHasTheTurnsNumbersAndTheName(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Done)
		r.Post(session.Update{Key: key(1), Facts: &session.Facts{Tokens: &session.Tokens{Input: 7}, TurnEnd: r.now()}})
		r.do(func(id string) (session.Result, error) { return r.Rename(id, "login") }, "a-1")
		last := r.transitions(") +a-1:done a-1:done a-1:done")[3]
		if last.Reading.Input != 7 || last.Reading.TurnEnd.IsZero() || last.Session.Title != "login" || last.Session.Dir != "/src/shop" {
			t.Errorf("the last is %+v", last)
		}
	})
}

func TestALauncherAndADeckAtRestPublishNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.Post(session.Update{Key: key(1), Gone: true})
		r.arrive(2)
		r.report(2, session.Idle)
		r.transitions(") +a-1:idle")
		r.pass(24 * time.Hour)
		if more := r.feed.Take(); len(more) > 0 {
			t.Errorf("at rest it published %+v", more)
		}
	})
}
