//go:build !darwin || cgo

package today_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/today"
	"agentdeck/ui/window/windowtest"
)

// recorded answers for so many sessions today, of which the last is open, and for some on each day before.
// Each works for 20 minutes, waits for 5, and works for 10.
func recorded(count int, q history.Query) history.Report {
	tally := history.NewTally(q.Bounded(windowtest.Start()), time.Time{})
	titles := []string{"fix login", "修复登录测试", "release notes", strings.Repeat("a very long title ", 12)}
	add := func(key, title string, end time.Time, n int, open bool) {
		dir := []string{"/src/shop", "/src/api", "/src/a-project-with-a-very-long-name-indeed"}[n%3]
		at := end.Add(-45 * time.Minute)
		report := history.SessionReport{ID: fmt.Sprint("robo-", n), Key: key, Provider: "robo", Title: title, Dir: dir, Conversation: key, Started: at, Ended: end}
		if open {
			report.Ended = time.Time{}
		}
		s := tally.Session(report, false)
		last := []session.State{session.Done, session.Error}[n%5/4]
		for i, state := range []session.State{session.Running, session.NeedsApproval, session.Running, last} {
			next := at.Add([]time.Duration{20, 5, 10, 10}[i] * time.Minute)
			s.Span(dir, history.Span{State: state, From: at, To: next})
			at = next
		}
		used := history.Numbers{Known: history.Tokens | history.LinesAdded | history.LinesRemoved, Input: 42_000, Added: 120, Removed: 7}
		s.Usage(dir, history.Usage{From: end.Add(-time.Minute), To: end.Add(-time.Minute), Turns: 1, Numbers: used})
	}
	for day := 1; day < 14 && count > 0; day++ {
		for n := range 1 + day*5%7 {
			add(fmt.Sprint("day ", day, " ", n), fmt.Sprint("work of day ", day), windowtest.Start().AddDate(0, 0, -day).Add(time.Duration(-n)*time.Hour), n, false)
		}
	}
	for n := range count {
		end := windowtest.Start().Add(-time.Duration(count-1-n) * 5 * time.Hour / time.Duration(count))
		add(fmt.Sprint("today ", n), titles[n%4], end, n, n == count-1)
	}
	return tally.Report()
}

type blank struct{}

func (blank) Content() fyne.CanvasObject { return kit.Column(0) }

func (blank) Update() {}

// tabs has two that only take their room in the bar.
func tabs() frame.Screens {
	empty := func(*kit.Env) kit.Screen { return blank{} }
	return frame.Screens{Sessions: empty, Today: today.New, Settings: empty}
}

func open(t *testing.T, count int, o windowtest.Options) (_ *windowtest.Window, queries *atomic.Int32) {
	t.Helper()
	queries = new(atomic.Int32)
	o.Screens = tabs()
	w := windowtest.Open(t, o)
	windowtest.Handle(w.Client, protocol.History, func(q history.Query) (history.Report, error) {
		queries.Add(1)
		if q.Lanes && len(q.Days) > 0 {
			t.Error("the lanes wait for the bars")
		}
		return recorded(count, q), nil
	})
	w.Client.HandleIntents(func(session.Intent) (session.Result, error) { return session.Result{Session: "robo-9"}, nil })
	w.Env.ShowTab(kit.Today)
	w.Settle()
	return w, queries
}

func wantResumed(t *testing.T, w *windowtest.Window, conversation string) {
	t.Helper()
	w.Settle()
	want := []session.Intent{
		{Op: session.OpResume, Launch: session.Launch{Starter: "robo", Conversation: conversation}},
		{Op: session.OpFocus, Target: "robo-9"},
	}
	if got := w.Client.Intents(); !slices.Equal(got, want) {
		t.Errorf("asked for %+v, want %+v", got, want)
	}
}

func TestTheDayIsSummedUpAndAnEndedSessionResumed(t *testing.T) {
	w, _ := open(t, 2, windowtest.Options{})
	for _, figure := range []string{"10 min", "1 h", "84.0k", "+240 -14", "—", "api", "Go to it"} { // no CLI gave a cost
		w.Find(figure)
	}
	w.Tap("Resume")
	wantResumed(t, w, "today 0")
}

func TestASessionOfAnotherDayIsFoundAndResumedByKeyboard(t *testing.T) {
	w, _ := open(t, 2, windowtest.Options{})
	w.Shortcut(fyne.KeyF)
	w.Type("work day 7")
	w.AwaitText("Mar 3 13:45 – 14:30")
	w.Key(fyne.KeyReturn)
	w.Key(fyne.KeyReturn)
	wantResumed(t, w, "day 7 0")
}

func TestABarShowsItsDay(t *testing.T) {
	w, _ := open(t, 2, windowtest.Options{})
	w.Tap("9")
	w.AwaitText("work of day 1")
	if !w.Shows("Yesterday") || w.Shows("fix login") {
		t.Errorf("it shows %q", w.Texts())
	}
}

func TestItIsReadAgainOnlyWhenThatCanTellMore(t *testing.T) {
	w, queries := open(t, 2, windowtest.Options{})
	want := func(count int32) {
		t.Helper()
		if got := queries.Swap(0); got != count {
			t.Errorf("made %d queries, want %d", got, count)
		}
	}
	want(2)
	w.Advance(3 * time.Minute)
	want(0)
	w.Show(windowtest.StatusOf(windowtest.Agent("robo-1", "", session.Running, 0)))
	w.Advance(30 * time.Second)
	want(1)
	w.Advance(time.Minute)
	want(1)
}

func TestACrowdIsListedAPageAtATime(t *testing.T) {
	w, _ := open(t, 600, windowtest.Options{Size: fyne.NewSize(900, 2000)})
	w.Tap("Show earlier ones (575 more)")
	w.AwaitText("Show earlier ones (550 more)")
}

func TestARefusalIsShown(t *testing.T) {
	w := windowtest.Open(t, windowtest.Options{Screens: tabs()})
	windowtest.Handle(w.Client, protocol.History, func(history.Query) (history.Report, error) {
		return history.Report{}, message.Plain("history is off")
	})
	w.Env.ShowTab(kit.Today)
	w.AwaitText("history is off")
	if w.Shows("Waited on you") {
		t.Error("figures are shown that were never read")
	}
}

func TestEachLook(t *testing.T) {
	windowtest.EachLook(t, func(t *testing.T, name string, o windowtest.Options) {
		for _, count := range []int{0, 6, 60} {
			w, _ := open(t, count, o)
			w.AwaitText(w.Env.Tr("Last 14 days"))
			w.Shot(fmt.Sprint("today-", count, "-", name))
		}
		o.Size.Height = 940
		w, _ := open(t, 6, o)
		w.AwaitText(w.Env.Tr("By project"))
		w.Shot("today-tall-" + name)
		w.Shortcut(fyne.KeyF)
		w.Type("work")
		w.Shot("today-search-" + name)
	})
}
