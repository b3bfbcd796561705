package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// rig is a coordinator on a fake clock.
type rig struct {
	*Coordinator
	t    *testing.T
	feed *history.Feed
	stop func()
	rung map[string]time.Time
	skew atomic.Int64 // of the wall clock
}

func (r *rig) now() time.Time { return time.Now().Add(time.Duration(r.skew.Load())) }

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, feed: history.NewFeed(), rung: map[string]time.Time{}}
		r.start(Memory{})
		defer func() { r.stop() }()
		test(r)
	})
}

func (r *rig) start(m Memory) {
	ctx, cancel := context.WithCancel(r.t.Context())
	r.Coordinator = New(m, r.feed)
	r.clock.wall = r.now
	go r.Run(ctx)
	r.stop = cancel
}

func (r *rig) restart() {
	r.pass(time.Second)
	m := r.Memory()
	r.stop()
	m.Records = slices.Clone(m.Records)
	for i := range m.Records {
		m.Records[i].Left = time.Now()
	}
	time.Sleep(time.Minute)
	r.start(m)
}

func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func key(pid int) session.Key { return session.Key{Host: session.Local, PID: pid, Start: 1} }

func (r *rig) arrive(pid int) {
	r.Post(session.Update{Key: key(pid), Place: &session.Place{Provider: "a", Dir: "/src/shop"}})
	r.pass(time.Millisecond)
}

func (r *rig) claim(pid int, source session.Source, states session.StateSet, at time.Time) {
	r.Post(session.Update{Key: key(pid), Claims: []session.Claim{{Source: source, States: states, At: at}}})
	r.pass(time.Millisecond)
}

// report returns when the state began.
func (r *rig) report(pid int, s session.State) time.Time {
	now := r.now()
	r.claim(pid, session.Report, session.SetOf(s), now)
	return now
}

// do applies an edit, such as Ignore, to a session.
func (r *rig) do(edit func(id string) (session.Result, error), id string) {
	r.t.Helper()
	if _, err := edit(id); err != nil {
		r.t.Error(err)
	}
}

func (r *rig) focus(id string) {
	r.t.Helper()
	if err := r.Focused(id, nil); err != nil {
		r.t.Error(err)
	}
}

// alerts checks the alerts, in order. "!" marks one that has rung since the last check, and "~" a hushed one.
func (r *rig) alerts(want string) {
	r.t.Helper()
	var got []string
	for _, a := range r.Status().Alerts {
		text := fmt.Sprint(a.Session, ":", a.Kind)
		if !a.Ring.IsZero() && !a.Ring.Equal(r.rung[a.Session]) {
			text, r.rung[a.Session] = text+"!", a.Ring
		}
		if a.Hushed {
			text += "~"
		}
		got = append(got, text)
	}
	if got := strings.Join(got, " "); got != want {
		r.t.Errorf("alerts are %q, want %q", got, want)
	}
}

func (r *rig) ids(want string) {
	r.t.Helper()
	var got []string
	for _, s := range r.Status().Sessions {
		got = append(got, fmt.Sprint(s.ID, "=", s.PID))
	}
	if got := strings.Join(got, " "); got != want {
		r.t.Errorf("sessions are %q, want %q", got, want)
	}
}

func TestAFreedNumberRestsForAnHour(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Idle)
		r.Post(session.Update{Key: key(1), Gone: true})
		r.pass(59 * time.Minute)
		r.arrive(2)
		r.pass(time.Minute)
		r.arrive(3)
		r.ids("a-2=2 a-1=3")
	})
}

func TestALauncherLeavesItsNumberToItsProgram(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.Post(session.Update{Key: key(1), Gone: true})
		r.report(1, session.Done) // late news revives nothing
		r.arrive(2)
		r.ids("a-1=2")
	})
}

func TestIdsOrderAndSelectionSurviveARestart(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.arrive(2)
		r.focus("a-2")
		r.restart()
		r.arrive(3)
		r.arrive(1)
		r.arrive(2)
		r.ids("a-1=1 a-2=2 a-3=3")
		if got := r.Status().Selected; got != "a-2" {
			t.Errorf("%s is selected, want a-2", got)
		}
	})
}

func TestTitlesFallBackToWindowThenFolderAndBranch(t *testing.T) {
	inRig(t, func(r *rig) {
		for pid, u := range []session.Update{
			{Place: &session.Place{Dir: "/a/shop", Window: "w"}, Facts: &session.Facts{Title: "fix\x1b"}},
			{Place: &session.Place{Dir: "/a/shop", Window: "mine"}},
			{Place: &session.Place{Dir: "/a/shop", Branch: "main"}},
			{Place: &session.Place{Dir: "/b/shop", Branch: "next"}},
			{Place: &session.Place{Dir: "/a/api", Branch: "main"}},
		} {
			u.Key = key(pid)
			r.Post(u)
		}
		r.Flush()
		for i, want := range []string{"fix\ufffd", "mine", "shop (main)", "shop (next)", "api"} {
			if got := r.Status().Sessions[i].Title; got != want {
				t.Errorf("title %d is %q, want %q", i, got, want)
			}
		}
	})
}

func TestSessionsThatEditOneFileNameEachOther(t *testing.T) {
	inRig(t, func(r *rig) {
		for pid, paths := range [][]string{{"/x", "/y"}, {"/z"}, {"/x", "/y"}} {
			r.arrive(pid)
			r.Post(session.Update{Key: key(pid), Facts: &session.Facts{Changes: &session.Changes{Files: len(paths), Paths: paths}}})
		}
		collisions := func() string {
			r.Flush()
			var all [][]string
			for _, s := range r.Status().Sessions {
				all = append(all, s.Collides)
			}
			return fmt.Sprint(all)
		}
		if got := collisions(); got != "[[a-3] [] [a-1]]" {
			t.Errorf("collisions are %s", got)
		}
		r.Post(session.Update{Key: key(2), Gone: true})
		if got := collisions(); got != "[[] []]" {
			t.Errorf("with one of them gone, collisions are %s", got)
		}
	})
}

func TestASlowFollowerSkipsToTheNewest(t *testing.T) {
	inRig(t, func(r *rig) {
		var seen []int
		for status := range r.Follow(r.t.Context()) {
			if seen = append(seen, len(status.Sessions)); len(seen) == 2 {
				break
			}
			for pid := range 1000 {
				r.Post(session.Update{Key: key(pid), Place: &session.Place{Provider: "a"}})
			}
			r.Flush()
		}
		if !slices.Equal(seen, []int{0, 1000}) {
			t.Errorf("the follower saw %v sessions", seen)
		}
	})
}

func TestButtonThreeAsksToGoToTheAlertAndWaitsForTheResult(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.arrive(2)
		r.report(2, session.NeedsApproval)
		r.pass(time.Second)
		press := func(carryOut func(ButtonIntent) error) {
			returned := make(chan error, 1)
			go func() { returned <- r.Press(r.t.Context(), deck.Edge{Button: 3, Motion: deck.Tap}) }()
			intent := <-r.Intents()
			r.pass(time.Millisecond)
			if intent.Op != session.OpFocus || intent.Target != "a-2" || len(returned) > 0 {
				r.t.Errorf("the press gave %+v, and returned %d times", intent, len(returned))
			}
			r.Finish(intent, session.Result{}, carryOut(intent))
			if err := <-returned; err != nil {
				r.t.Error(err)
			}
		}
		press(func(ButtonIntent) error { return errors.New("no window") })
		r.alerts("a-2:needs_approval!") // a Focus that failed hushes nothing
		press(func(b ButtonIntent) error { return r.Focused(b.Target, nil) })
		if s := r.Status(); s.Selected != "a-2" || s.Page != deck.PageHome {
			t.Errorf("it shows %s on %s", s.Selected, s.Page)
		}
	})
}

func TestAnIntentThatNobodyTakesHoldsUpNoNews(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.NeedsApproval)
		r.pass(time.Second)
		returned := make(chan error)
		go func() { returned <- r.Press(r.t.Context(), deck.Edge{Button: 3, Motion: deck.Tap}) }()
		r.pass(time.Second)
		r.arrive(2)
		r.ids("a-1=1 a-2=2")
		r.stop()
		if err := <-returned; !errors.Is(err, message.Stopped) {
			t.Errorf("the press gave %v", err)
		}
	})
}
