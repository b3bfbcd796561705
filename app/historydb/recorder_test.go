package historydb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

const day = 24 * time.Hour

// rig is a recorder on a fake clock, which starts at midnight, and a timeline that stands for the coordinator.
type rig struct {
	*Recorder
	t        *testing.T
	path     string
	timeline *history.Timeline
	kill     func()
	keep     atomic.Int64 // negative while it is not known
	problem  atomic.Value // a message.Message
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, path: filepath.Join(t.TempDir(), "history.db")}
		r.keep.Store(int64(90 * day))
		r.problem.Store(message.Message{})
		r.start()
		defer func() { r.kill() }()
		test(r)
	})
}

func (r *rig) start() {
	feed := history.NewFeed()
	r.timeline = history.NewTimeline(feed)
	r.Recorder = NewRecorder(Options{
		Path: r.path,
		Feed: feed,
		Keep: func() (time.Duration, bool) {
			keep := time.Duration(r.keep.Load())
			return keep, keep >= 0
		},
		Problem: func(err error) { r.problem.Store(message.Of(err)) },
	})
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	r.kill = func() {
		cancel()
		running.Wait()
		r.Close()
	}
	r.timeline.Resume(time.Now())
	synctest.Wait()
}

func (r *rig) stop() {
	r.timeline.Pause(history.NotRunning, time.Now())
	r.kill()
}

func (r *rig) setKeep(keep time.Duration) {
	r.keep.Store(int64(keep))
	r.Recheck()
	synctest.Wait()
}

// agent is a session, and its CLI's facts.
type agent struct {
	rig   *rig
	key   string
	facts session.Facts
}

func (r *rig) agent(key, conversation string) *agent {
	return &agent{rig: r, key: key, facts: session.Facts{Conversation: conversation}}
}

// resumed returns another process with the agent's conversation.
func (a *agent) resumed(key string) *agent {
	b := &agent{rig: a.rig, key: key, facts: a.facts}
	b.facts.TurnStart, b.facts.TurnEnd = time.Time{}, time.Time{}
	return b
}

// is shows the agent in a state, and lets time pass.
func (a *agent) is(state session.State, lasting time.Duration) {
	place := history.Place{Dir: "/src/shop", Conversation: a.facts.Conversation}
	a.rig.timeline.Observe(history.Observation{
		Session: history.Session{Key: a.key, ID: "a-1", Provider: "a", Title: a.facts.Title, Place: place},
		State:   state,
		Reading: history.Read(session.Key{Thread: a.key}, "a", &a.facts),
	}, time.Now())
	synctest.Wait()
	time.Sleep(lasting)
}

// spend has the CLI finish a turn just now, whether or not anybody sees that.
func (a *agent) spend(input int64) {
	now := time.Now()
	if a.facts.Tokens == nil {
		a.facts.Tokens, a.facts.Basis.Since = new(session.Tokens), now
	}
	a.facts.Tokens = &session.Tokens{Input: a.facts.Tokens.Input + input}
	a.facts.Recorded, a.facts.TurnStart, a.facts.TurnEnd = now, now, now
}

// turn is a minute of work that is seen, and a minute of rest.
func (a *agent) turn(input int64) {
	a.is(session.Running, time.Minute)
	a.spend(input)
	a.is(session.Done, time.Minute)
}

func (a *agent) end() {
	a.rig.timeline.End(a.key, session.Idle, time.Now())
	synctest.Wait()
}

func (r *rig) report(q history.Query) history.Report {
	r.t.Helper()
	report, err := r.Report(r.t.Context(), q)
	if err != nil {
		r.t.Fatal(err)
	}
	return report
}

func summary(t history.Totals) string {
	var input int64
	if t.Tokens != nil {
		input = t.Tokens.Input
	}
	return fmt.Sprintf("waited %v, worked %v, %d turns, %d in", time.Duration(t.Waited), time.Duration(t.Worked), t.Turns, input)
}

func (r *rig) has(want string) {
	r.t.Helper()
	if got := summary(r.report(history.Query{}).Totals); got != want {
		r.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func (r *rig) hasGaps(want string) {
	r.t.Helper()
	var gaps []string
	for _, g := range r.report(history.Query{}).Gaps {
		gaps = append(gaps, fmt.Sprint(g.Host, " ", g.Cause, " ", g.To.Sub(g.From).Truncate(time.Second)))
	}
	if got := strings.Join(gaps, ", "); got != want {
		r.t.Errorf("got the gaps %q, want %q", got, want)
	}
}

func (r *rig) hasProblem(want message.Code) {
	r.t.Helper()
	if got := r.problem.Load().(message.Message); got.Code != want {
		r.t.Errorf("the problem is %q, want %s", got, string(want))
	}
}

func TestARestartAndAResumeCountNothingTwice(t *testing.T) {
	inRig(t, func(r *rig) {
		first := r.agent("first", "c")
		first.turn(100)
		first.is(session.NeedsApproval, 3*time.Minute)
		r.stop()
		time.Sleep(time.Hour)
		first.spend(20)
		r.start()
		first.is(session.NeedsApproval, 2*time.Minute)
		first.end()
		second := first.resumed("second")
		second.is(session.Idle, time.Minute)
		second.turn(3)

		r.has("waited 5m0s, worked 2m0s, 3 turns, 123 in")
		r.hasGaps("local not_running 1h0m0s")
		report := r.report(history.Query{Lanes: true})
		if got := time.Duration(report.LongestWait); got != 3*time.Minute {
			t.Errorf("the longest wait is %v, want the 3m before the gap", got)
		}
		if len(report.Sessions) != 2 || report.Sessions[0].Tokens.Input != 120 || report.Sessions[1].Tokens.Input != 3 {
			t.Fatalf("got the sessions %+v", report.Sessions)
		}
		var lane []string
		for _, span := range report.Sessions[0].Lane {
			lane = append(lane, fmt.Sprint(span.State, " ", span.To.Sub(span.From)))
		}
		if got, want := strings.Join(lane, ", "), "running 1m0s, done 1m0s, needs_approval 3m0s, needs_approval 2m0s"; got != want {
			t.Errorf("got the lane %s, want %s", got, want)
		}
		if launch, ok := report.Sessions[0].Resume(); !ok || launch != (session.Launch{Starter: "a", Conversation: "c"}) {
			t.Errorf("the ended session resumes as %+v, %t", launch, ok)
		}
		if _, ok := report.Sessions[1].Resume(); ok {
			t.Error("the live session can be resumed")
		}
	})
}

func TestACrashEndsAWaitAtTheLastCheckpoint(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.is(session.NeedsInput, history.CheckpointEvery)
		r.timeline.Advance(time.Now())
		time.Sleep(10 * time.Second)
		r.kill()
		time.Sleep(time.Hour)

		const want = "waited 30s, worked 0s, 0 turns, 0 in"
		report, err := Read(r.t.Context(), r.path, day, history.Query{}, time.Now())
		if err != nil || summary(report.Totals) != want || len(report.Gaps) != 1 {
			t.Errorf("with no recorder, got %+v, %v", report, err)
		}
		r.start()
		r.has(want)
		r.hasGaps("local not_running 1h0m10s")
	})
}

func TestSleepIsNoWait(t *testing.T) {
	inRig(t, func(r *rig) {
		r.agent("a", "c").is(session.NeedsInput, time.Minute)
		r.timeline.Pause(history.Asleep, time.Now())
		time.Sleep(8 * time.Hour)
		r.timeline.Resume(time.Now())
		time.Sleep(time.Minute)
		r.has("waited 2m0s, worked 0s, 0 turns, 0 in")
		r.hasGaps("local asleep 8h0m0s")
	})
}

func TestACostThatComesAtTheResumeGoesToTheSessionThatSpentIt(t *testing.T) {
	inRig(t, func(r *rig) {
		first := r.agent("first", "c")
		first.turn(100)
		first.end()
		if got := r.report(history.Query{}).Incomplete; got != history.Cost {
			t.Errorf("with no cost, it lacks %v", got.Names())
		}
		time.Sleep(day)
		second := first.resumed("second")
		second.facts.CostUSD = new(1.5)
		second.is(session.Idle, time.Minute)

		all := r.report(history.Query{Sessions: true})
		if all.Incomplete != 0 || all.Sessions[0].CostUSD == nil || all.Sessions[1].CostUSD != nil {
			t.Errorf("got %+v", all)
		}
		if today := r.report(history.Query{Since: time.Now().Add(-time.Hour)}); today.Totals != (history.Totals{}) {
			t.Errorf("today has yesterday's %+v", today.Totals)
		}
	})
}

func TestAConversationThatIsNamedLateIsCountedOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "")
		a.turn(100)
		a.facts.Conversation, a.facts.Title = "c", "fix login"
		a.turn(10)
		a.facts = session.Facts{} // as its files go
		a.is(session.Unknown, time.Second)
		a.end()
		r.has("waited 0s, worked 2m0s, 2 turns, 110 in")
		if s := r.report(history.Query{Sessions: true}).Sessions[0]; s.Conversation != "c" || s.Title != "fix login" {
			t.Errorf("it ended as %+v", s)
		}
	})
}

// holds reports whether any file beside the history has the text.
func (r *rig) holds(text string) bool {
	files, _ := filepath.Glob(r.path + "*")
	for _, file := range files {
		if data, _ := os.ReadFile(file); bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestNothingComesBackAfterAClear(t *testing.T) {
	inRig(t, func(r *rig) {
		gone, live := r.agent("gone", "the-old-one"), r.agent("live", "c")
		gone.turn(100)
		gone.end()
		live.turn(100)
		live.is(session.NeedsInput, time.Minute)
		if !r.holds("the-old-one") {
			t.Fatal("the ended session was never stored")
		}
		if err := r.Clear(r.t.Context()); err != nil {
			t.Fatal(err)
		}
		r.has("waited 0s, worked 0s, 0 turns, 0 in")
		if r.holds("the-old-one") {
			t.Error("the ended session is still on disk")
		}
		time.Sleep(time.Minute)
		live.turn(7)
		gone.resumed("again").is(session.Idle, time.Second)
		r.has("waited 1m0s, worked 1m0s, 1 turns, 7 in")
	})
}

func TestWhatIsOlderThanKeepGoes(t *testing.T) {
	inRig(t, func(r *rig) {
		old, resting := r.agent("old", "the-old-one"), r.agent("resting", "c")
		old.turn(100)
		old.end()
		resting.turn(100)
		time.Sleep(10 * day)
		r.setKeep(7 * day)
		time.Sleep(expireEvery)
		resting.turn(5)
		r.setKeep(90 * day)
		r.has("waited 0s, worked 1m0s, 1 turns, 5 in")
		r.stop()
		if r.holds("the-old-one") {
			t.Error("the old session is still on disk")
		}
	})
}

func TestAShorterKeepThatIsSoonTakenBackDeletesNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.turn(100)
		time.Sleep(10 * day)
		r.setKeep(day)
		a.turn(5)
		r.setKeep(90 * day)
		r.has("waited 0s, worked 2m0s, 2 turns, 105 in")
	})
}

func TestKeepingNoneLeavesNoFile(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.turn(100)
		r.setKeep(0)
		a.turn(100)
		if files, _ := filepath.Glob(r.path + "*"); len(files) > 0 {
			t.Errorf("%v are left", files)
		}
		if _, err := r.Report(r.t.Context(), history.Query{}); !errors.Is(err, message.HistoryOff) {
			t.Errorf("a report gives %v", err)
		}
	})
}

func TestAnUnreadConfigDeletesNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.turn(100)
		r.setKeep(-1)
		a.is(session.NeedsInput, time.Hour)
		r.setKeep(day)
		time.Sleep(time.Minute)
		r.has("waited 1m0s, worked 1m0s, 1 turns, 100 in")
		r.hasGaps("local not_recorded 1h1m0s")
	})
}
