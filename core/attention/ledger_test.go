package attention_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentdeck/core/attention"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

// toldWithin is the promise: so long after nothing holds it back any more, a wait has been told.
const toldWithin = 15 * time.Second

type agent struct {
	id      string
	tracker attention.Tracker
	verdict session.Verdict
	muted   bool
	// Of its present dialog:
	told      int
	waived    bool          // the person ignored or muted it
	unheldFor time.Duration // how long nothing has held it back
}

// day is a coordinator's trackers and an app's ledger on a fake clock, with a person who comes and goes.
type day struct {
	now     time.Time
	agents  []*agent
	prefs   prefs.Prefs
	front   string // the session whose terminal is in front
	person  attention.Presence
	ledger  *attention.Ledger // nil while the app is not running
	disk    []byte
	wake    time.Time // when the app has asked to be woken
	late    *int      // counts the notices that were held back, and told later
	zoneOff int       // hours
}

func TestEveryWaitIsToldOnceWhateverThePersonDoes(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "7", "rapid.checks": "1000", "rapid.steps": "80"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue { // the command line may ask for others
			_ = f.Value.Set(value)
		}
	}
	late := 0
	rapid.Check(t, func(t *rapid.T) {
		d := &day{now: time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC), prefs: prefs.Default(), disk: []byte("null"), late: &late}
		for i := range 2 {
			d.agents = append(d.agents, &agent{id: fmt.Sprint("a-", i), tracker: attention.New(d.now)})
		}
		d.startApp(t)
		actions := map[string]func(*rapid.T){
			"block": d.block, "answer": d.answer, "look": d.look, "leave": d.leave, "lock": d.lock, "pause": d.pause, "travel": d.travel,
			"ignore or mute": d.waive, "sleep": d.sleep, "restart the coordinator": d.restart, "stop the app": d.stopApp, "start the app": d.startApp,
			"wait": func(t *rapid.T) { d.pass(t, rapid.SampledFrom([]int{1, 4, 20, 45, 200}).Draw(t, "seconds")) },
			"": func(t *rapid.T) { // after each of the others
				d.update(t)
				d.pass(t, 1)
			},
		}
		t.Repeat(actions)
		d.startApp(t)
		d.front, d.prefs = "", prefs.Default()
		d.update(t)
		d.pass(t, 20)
	})
	if late < 100 {
		t.Errorf("only %d notices were held back and told later, so little was shown of that", late)
	}
}

func (d *day) pick(t *rapid.T) *agent {
	return d.agents[rapid.IntRange(0, len(d.agents)-1).Draw(t, "agent")]
}

func (d *day) enter(a *agent, state session.State) {
	a.verdict = session.Verdict{State: state, At: d.now}
	a.told, a.waived, a.unheldFor = 0, a.muted, 0
}

func (d *day) block(t *rapid.T) {
	if a := d.pick(t); !a.verdict.State.Blocked() {
		d.enter(a, rapid.SampledFrom([]session.State{session.NeedsApproval, session.NeedsInput}).Draw(t, "dialog"))
	}
}

func (d *day) answer(t *rapid.T) { d.enter(d.pick(t), session.Running) }

func (d *day) look(t *rapid.T) {
	d.front, d.person = d.pick(t).id, attention.Presence{LastInput: d.now}
}
func (d *day) leave(*rapid.T) { d.front = "" }
func (d *day) lock(*rapid.T)  { d.person.Locked = true }

func (d *day) pause(t *rapid.T) {
	d.prefs.PausedUntil = d.now.Add(rapid.SampledFrom([]time.Duration{0, time.Minute, time.Hour}).Draw(t, "length"))
}

func (d *day) travel(t *rapid.T) {
	d.prefs.QuietHours, d.zoneOff = "22:00-08:00", rapid.IntRange(-12, 12).Draw(t, "zone")
}

func (d *day) local() time.Time { return d.now.In(time.FixedZone("", d.zoneOff*3600)) }

func (d *day) waive(t *rapid.T) {
	a := d.pick(t)
	switch rapid.SampledFrom([]string{"ignore", "mute", "unmute"}).Draw(t, "how") {
	case "ignore":
		a.tracker.Ignore()
		a.waived = true
	case "mute":
		a.muted, a.waived = true, true
	case "unmute":
		if a.muted {
			a.tracker.Silence()
		}
		a.muted = false
	}
}

// sleep moves the wall clock, but no timer.
func (d *day) sleep(*rapid.T) {
	const night = 9 * time.Hour
	d.now = d.now.Add(night)
	if !d.wake.IsZero() {
		d.wake = d.wake.Add(night)
	}
	for _, a := range d.agents {
		a.tracker.Jumped(night, d.now)
	}
}

func (d *day) restart(*rapid.T) {
	for _, a := range d.agents {
		a.tracker = attention.Restore(a.tracker.Memory, d.now)
	}
}

func (d *day) stopApp(*rapid.T) { d.ledger = nil }

func (d *day) startApp(t *rapid.T) {
	var entries map[string]attention.Entry
	if err := json.Unmarshal(d.disk, &entries); err != nil {
		t.Fatal(err)
	}
	d.ledger = attention.NewLedger(entries, func(entries map[string]attention.Entry) { d.disk, _ = json.Marshal(entries) })
}

func (d *day) looksAt(id string) bool {
	return d.front == id && !d.person.Locked && d.now.Sub(d.person.LastInput) < 30*time.Second
}

func (d *day) held(a *agent) bool {
	return d.ledger == nil || d.looksAt(a.id) || d.prefs.Silent(d.local())
}

// update is what the coordinator and then the app do after a change.
func (d *day) update(t *rapid.T) {
	s := session.Snapshot{Prefs: d.prefs}
	for _, a := range d.agents {
		a.tracker.Observe(a.verdict, time.Time{}, d.now)
		s.Sessions = append(s.Sessions, session.Session{ID: a.id, State: a.verdict.State, Muted: a.muted})
		if alert, ok := a.tracker.Alert(a.id); ok {
			if a.muted {
				alert.Ring, alert.Hushed = time.Time{}, true
			}
			s.Alerts = append(s.Alerts, alert)
		}
	}
	d.wake = time.Time{}
	if d.ledger == nil {
		return
	}
	due, again := d.ledger.Due(d.ledger.Wanted(&s), s.Prefs, d.local(), func([]string) []string {
		if d.person.Present(d.now) {
			return []string{d.front}
		}
		return nil
	})
	if again > 0 {
		d.wake = d.now.Add(again)
	}
	d.ledger.Settle(due...)
	for _, n := range due {
		d.tell(t, n)
	}
}

func (d *day) tell(t *rapid.T, n attention.Notice) {
	for _, a := range d.agents {
		if a.id != n.Session {
			continue
		}
		a.told++
		if a.told > 1 || d.held(a) || a.muted || !a.verdict.State.Blocked() {
			t.Fatalf("%s was told of %d times; held %v, muted %v, %s", a.id, a.told, d.held(a), a.muted, a.verdict.State)
		}
		if d.now.After(a.verdict.At) {
			*d.late++
		}
	}
}

// pass lets time go by. The app wakes only when it has asked to.
func (d *day) pass(t *rapid.T, seconds int) {
	for range seconds {
		d.now = d.now.Add(time.Second)
		if !d.wake.IsZero() && !d.now.Before(d.wake) {
			d.update(t)
		}
		for _, a := range d.agents {
			a.unheldFor += time.Second
			if d.held(a) {
				a.unheldFor = 0
			}
			if a.verdict.State.Blocked() && !a.waived && a.told == 0 && a.unheldFor > toldWithin {
				t.Fatalf("%s has waited, with nothing to hold it back, for %v untold", a.id, a.unheldFor)
			}
		}
	}
}
