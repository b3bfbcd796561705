package notify

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
	"agentdeck/ui/zone"
)

var silent = slog.New(slog.DiscardHandler)

type recorder struct {
	mu    sync.Mutex
	calls []string
}

func (r *recorder) note(call string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
}

func (r *recorder) show(_ context.Context, n notice) error {
	call := fmt.Sprintf("%d %s: %s", n.slot, n.summary, n.body)
	if n.revision {
		call = "revise " + call
	}
	if n.sound {
		call += " ♪"
	}
	r.note(call)
	return nil
}

func (r *recorder) withdraw(_ context.Context, slot int) {
	r.note(fmt.Sprint("withdraw ", slot))
}

func (r *recorder) close() {}

func nobody(context.Context, []string) []string { return nil }

func newLedger() *attention.Ledger {
	return attention.NewLedger(nil, func(map[string]attention.Entry) {})
}

func alerting(title string, a session.Alert) session.Snapshot {
	a.Session = "agent-1"
	return session.Snapshot{
		Sessions: []session.Session{{ID: a.Session, Place: session.Place{Dir: "/src/shop"}, Facts: session.Facts{Title: title}}},
		Alerts:   []session.Alert{a}, Prefs: prefs.Default(),
	}
}

// rig is a notifier on a fake clock.
type rig struct {
	session.Snapshot
	recorder
	t       *testing.T
	deck    *uitest.Deck
	viewing []string
	left    atomic.Bool // the person has turned away from those
	looks   atomic.Int32
	stop    func()
	person  atomic.Pointer[attention.Presence] // nil on a desktop that tells nothing
	asked   atomic.Int32                       // how often the desktop was asked about the person
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		r := &rig{Snapshot: session.Snapshot{Prefs: prefs.Default()}, t: t, deck: uitest.NewDeck(), stop: stop}
		viewed := func(context.Context, []string) []string {
			r.looks.Add(1)
			if r.left.Load() {
				return nil
			}
			return r.viewing
		}
		n := notifier{viewed: viewed, ledger: newLedger(), log: silent, absence: absence{presence: r.presence}}
		go run(ctx, r.deck, n, func(events, *slog.Logger) desktop { return &r.recorder }) //nolint:errcheck // this deck never fails
		r.after(time.Millisecond, "")
		test(r)
	})
}

func (r *rig) ring(id string, kind session.State) {
	r.Sessions = append(r.Sessions, session.Session{ID: id})
	r.Alerts = append(r.Alerts, session.Alert{Session: id, Kind: kind, Since: time.Now(), Ring: time.Now()})
}

// after shows the snapshot, lets time pass, and checks what the desktop was asked meanwhile.
func (r *rig) after(d time.Duration, calls string) {
	r.t.Helper()
	s := r.Snapshot
	s.Sessions, s.Alerts = slices.Clone(s.Sessions), slices.Clone(s.Alerts)
	r.deck.Show(s)
	time.Sleep(d)
	r.expect(calls)
}

func (r *rig) expect(calls string) {
	r.t.Helper()
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.calls, "; "); got != calls {
		r.t.Errorf("got %q, want %q", got, calls)
	}
	r.calls = nil
}

func TestEachRingNotifiesOnceAndEndsWithItsCause(t *testing.T) {
	inRig(t, func(r *rig) {
		start := time.Now()
		at := func(seconds time.Duration) time.Time { return start.Add(seconds * time.Second) }
		approval := func(ring time.Time, hushed bool) session.Snapshot {
			return alerting("fix login", session.Alert{Kind: session.NeedsApproval, Since: at(1), Ring: ring, Hushed: hushed})
		}
		quiet := func(ring time.Time) session.Snapshot {
			return session.Snapshot{Sessions: []session.Session{{ID: "agent-1", Activity: "Bash", QuietSince: at(8), QuietRing: ring}}, Prefs: prefs.Default()}
		}
		const asks = " agent-1 needs approval: fix login · shop"
		for _, step := range []struct {
			name     string
			snapshot session.Snapshot
			calls    string
		}{
			{"ended while nothing watched", alerting("shop", session.Alert{Kind: session.Done, Since: at(-9)}), ""},
			{"rang before the start", approval(at(-1), false), "1" + asks},
			{"stays", approval(at(-1), false), ""},
			{"outlives its coordinator", approval(time.Time{}, false), ""},
			{"rings again", approval(at(2), false), "withdraw 1; 2" + asks},
			{"is hushed", approval(at(2), true), "withdraw 2"},
			{"returns", approval(at(3), false), "3" + asks},
			{"vanishes", session.Snapshot{}, "withdraw 3"},
			{"comes back with its old ring", approval(at(3), false), ""},
			{"is done", alerting("shop", session.Alert{Kind: session.Done, Since: at(4), Ring: at(4)}), "4 agent-1 is done: shop"},
			{"gives way to a silent alert", approval(time.Time{}, false), "withdraw 4"},
			{"goes quiet", quiet(at(9)), "5 agent-1 has gone quiet: Bash"},
			{"stays quiet", quiet(time.Time{}), ""},
		} {
			r.t.Log(step.name)
			r.Snapshot = step.snapshot
			r.after(time.Second, step.calls)
		}
		r.stop()
		r.expect("withdraw 5")
	})
}

func TestLateWordsNeverRingAgain(t *testing.T) {
	inRig(t, func(r *rig) {
		r.Prefs.Sound = true
		r.ring("a-1", session.NeedsApproval)
		r.after(20*time.Millisecond, "")
		r.Sessions[0].Activity = "Bash"
		r.after(time.Second, "1 a-1 needs approval: Bash ♪")
		r.Sessions[0].Title = "fix login"
		r.after(time.Second, "revise 1 a-1 needs approval: fix login · Bash")
	})
}

func TestABurstIsOneNotificationWithOneSound(t *testing.T) {
	inRig(t, func(r *rig) {
		r.Prefs.Sound = true
		r.ring("a-1", session.Done)
		r.after(300*time.Millisecond, "")
		r.ring("a-2", session.NeedsInput)
		r.after(time.Second, "1 1 agent needs you, 1 finished: a-2 needs input\na-1 is done ♪")
		r.ring("a-3", session.Error)
		r.after(time.Minute, "1 1 agent needs you, 1 failed, 1 finished: a-2 needs input\na-3 stopped with an error\na-1 is done")
		r.Alerts = r.Alerts[2:]
		r.ring("a-4", session.Done)
		r.after(time.Second, "revise 1 a-3 stopped with an error: ; 2 a-4 is done:  ♪")
	})
}

func TestAnEndlessBurstStillNotifies(t *testing.T) {
	inRig(t, func(r *rig) {
		for i := range 6 {
			r.ring(fmt.Sprint(i), session.Done)
			r.after(settleAtMost/6-time.Millisecond, "")
		}
		r.after(10*time.Millisecond, "1 6 agents finished: 0 is done\n1 is done\n2 is done\n3 is done\n4 is done")
	})
}

func TestWhatWasHeldBackIsToldOnceThatEnds(t *testing.T) {
	for name, hold := range map[string]func(*rig){
		"viewed": func(r *rig) {
			r.viewing = []string{"a-1"}
			time.AfterFunc(time.Hour, func() { r.left.Store(true) })
		},
		"paused": func(r *rig) { r.Prefs.PausedUntil = time.Now().Add(time.Hour) },
		"quiet hours": func(r *rig) {
			r.Prefs.QuietHours = zone.Now().Format("15:04-") + zone.Now().Add(time.Hour).Format("15:04")
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				hold(r)
				r.ring("a-1", session.NeedsApproval)
				r.after(time.Hour-time.Second, "")
				time.Sleep(15 * time.Second) // with no change of the snapshot
				r.expect("1 a-1 needs approval: ")
				r.after(time.Hour, "")
			})
		})
	}
}

func TestWhatIsNotWantedIsNeverTold(t *testing.T) {
	for name, refuse := range map[string]func(*rig){
		"its kind is off": func(r *rig) { r.Prefs.Notify = []string{"done"} },
		"it is muted":     func(r *rig) { r.Sessions[0].Muted, r.Alerts[0].Ring, r.Alerts[0].Hushed = true, time.Time{}, true },
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.ring("a-1", session.NeedsApproval)
				refuse(r)
				r.after(2*time.Hour, "")
				r.Prefs, r.Sessions[0].Muted, r.Alerts[0].Hushed = prefs.Default(), false, false
				r.ring("a-2", session.NeedsApproval)
				r.after(time.Second, "1 a-2 needs approval: ")
			})
		})
	}
}

func TestThePersonIsLookedForOnlyWhileSomethingIsOwed(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ring("a-1", session.NeedsApproval)
		r.after(time.Hour, "1 a-1 needs approval: ")
		r.viewing = []string{"a-2"}
		r.ring("a-2", session.NeedsApproval)
		for range 100 { // other agents are busy
			r.after(100*time.Millisecond, "")
		}
		r.Alerts = r.Alerts[:1]
		r.after(time.Hour, "")
		if looks := r.looks.Load(); looks != 3 {
			t.Errorf("%d looks, want one for the first and two in the second's 10 s", looks)
		}
	})
}

func TestHungNotifierBlocksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := newToaster(silent)
		hung.send = func(string, string, bool) error { <-t.Context().Done(); return nil }
		var errs []error
		for range 100 {
			errs = append(errs, hung.show(t.Context(), notice{}))
		}
		if errs[0] != nil || errs[99] == nil {
			t.Errorf("first: %v, last: %v; want only the last refused", errs[0], errs[99])
		}
	})
}

func TestTextNeverBecomesMarkupOptionOrScript(t *testing.T) {
	sent := make(chan []string)
	toast := newToaster(silent)
	toast.send = func(title, body string, _ bool) error { sent <- []string{title, body}; return nil }
	if err := toast.show(t.Context(), notice{summary: "--icon=x", body: "<b>a&b]]>\n\"@ $(calc) `x` \\n\x07修复"}); err != nil {
		t.Fatal(err)
	}
	want := []string{"‐-icon=x", "‹b›a＆b]]› '@ ＄(calc) 'x' ＼n 修复"}
	if got := testwait.Next(t, sent); !slices.Equal(got, want) {
		t.Errorf("sent %q, want %q", got, want)
	}
}

func TestAClockSetBackReplaysNothingAndSilencesNothing(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ring("a-1", session.Done)
		r.Alerts[0].Ring = time.Now().Add(time.Hour) // as dated before the step
		r.after(time.Minute, "1 a-1 is done: ")
		r.Alerts[0].Ring, r.Alerts[0].Since = time.Now(), time.Now()
		r.after(time.Minute, "withdraw 1; 2 a-1 is done: ")
		r.Alerts[0].Since = r.Alerts[0].Since.Add(-time.Hour) // another step
		r.after(2*time.Hour, "")
	})
}

// sluggish is a server that takes each notification, and never says so.
type sluggish struct{ recorder }

func (s *sluggish) show(ctx context.Context, n notice) error {
	_ = s.recorder.show(ctx, n)
	time.Sleep(10 * time.Second)
	return context.DeadlineExceeded
}

func TestAServerThatHangsLosesNoAlertAndIsToldOfNoneTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := new(sluggish)
		r := rig{Snapshot: session.Snapshot{Prefs: prefs.Default()}}
		n := notifier{desktop: server, viewed: nobody, log: silent, ledger: newLedger(), absence: absence{presence: r.presence}}
		r.Prefs.Sound = false
		for _, id := range []string{"a-1", "a-2"} {
			time.Sleep(time.Second)
			r.ring(id, session.Done)
			for range 3 {
				time.Sleep(n.update(t.Context(), &r.Snapshot))
			}
		}
		if want := []string{"1 a-1 is done: ", "2 a-2 is done: "}; !slices.Equal(server.calls, want) {
			t.Errorf("got %q, want %q", server.calls, want)
		}
	})
}

func TestNotificationsSpeakTheChosenLanguage(t *testing.T) {
	inRig(t, func(r *rig) {
		r.Prefs.Language = "zh"
		r.ring("a-1", session.Done)
		r.ring("a-2", session.NeedsApproval)
		r.after(time.Second, "1 1 个智能体在等你, 1 个已完成: a-2 等待批准\na-1 已完成")
	})
}
