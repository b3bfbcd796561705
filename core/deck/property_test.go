package deck_test

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// trial is a deck under random presses, states and timing.
type trial struct {
	*rig
	atDown [5]deck.Status // by button
	looks  []session.Intent
	auto   bool // the config allows it
	onYes  bool // the danger page shows its cursor on yes
	given  map[string]int
}

func TestNoSequenceTypesIntoABlockedSessionStartsAutoUnconfirmedOrActsOnAnother(t *testing.T) {
	for name, value := range map[string]int{"rapid.seed": 4, "rapid.checks": 500, "rapid.steps": 60} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue { // the command line may ask for others
			_ = f.Value.Set(strconv.Itoa(value))
		}
	}
	given := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		x := &trial{rig: trio(), auto: rapid.Bool().Draw(t, "allow_auto"), given: given}
		if rapid.Bool().Draw(t, "in a menu") {
			x.rig = rapid.SampledFrom([]*rig{modeMenu(x.auto), trio().tap(3).tap(1).tap(3), resumeMenu().tap(3).answer(choices(x.auto), nil)}).Draw(t, "menu")
		}
		t.Repeat(map[string]func(*rapid.T){"wait": x.pause, "edge": x.edge, "tap": x.whole, "tap again": x.whole, "change": x.shuffle, "answer": x.reply})
	})
	want := []string{"choices", "close", "continue", "demo", "focus", "history", "ignore", "interrupt", "newauto", "newsafe", "resumesafe"}
	for _, kind := range want {
		if given[kind] == 0 {
			t.Errorf("no sequence gave %s, so nothing was shown of it; they gave %v", kind, slices.Sorted(maps.Keys(given)))
		}
	}
}

func (x *trial) status() deck.Status { return x.model.Status(&x.Snapshot) }

func (x *trial) pause(t *rapid.T) {
	x.wait(rapid.SampledFrom([]time.Duration{100 * ms, 400 * ms, 700 * ms, 2 * time.Second, time.Minute}).Draw(t, "time"))
	x.judge(t)
}

func (x *trial) edge(t *rapid.T) {
	x.move(t, deck.Button(rapid.IntRange(1, 4).Draw(t, "button")), rapid.SampledFrom([]deck.Motion{deck.Down, deck.Up, deck.Cancel, deck.Hold}).Draw(t, "motion"))
}

// whole favours the buttons that lead deeper into a menu.
func (x *trial) whole(t *rapid.T) {
	x.move(t, rapid.SampledFrom([]deck.Button{3, 2, 3, 1, 4}).Draw(t, "button"), deck.Tap)
}

func (x *trial) move(t *rapid.T, b deck.Button, motion deck.Motion) {
	before := x.status()
	if motion != deck.Up {
		x.atDown[b] = before
	}
	const yesRow = 36
	f, _ := x.drawAt(x.now)
	x.onYes = before.Page == deck.PageDanger && f.Lit(1, yesRow)
	x.press(b, motion).advance()
	x.judge(t)
}

func (x *trial) shuffle(t *rapid.T) {
	x.Sessions, x.Alerts = nil, nil
	for _, id := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"claude-1", "b-1", "c-1"}), rapid.ID).Draw(t, "ids") {
		state := session.State(rapid.IntRange(0, int(session.NeedsApproval)).Draw(t, "state"))
		s := agent(id, rapid.String().Draw(t, "title"), state)
		s.Can = s.Offers()
		x.Sessions = append(x.Sessions, s)
		if state.Alerts() {
			x.Alerts = append(x.Alerts, session.Alert{Session: id, Kind: state, Since: x.now, Ring: x.now, Hushed: rapid.Bool().Draw(t, "hushed")})
		}
	}
	x.advance()
	x.judge(t)
}

// reply answers a look, perhaps long after the person has left its menu.
func (x *trial) reply(t *rapid.T) {
	if len(x.looks) > 0 {
		err := rapid.SampledFrom([]error{nil, nil, errors.New("no")}).Draw(t, "error")
		x.model, x.looks = x.model.Finish(x.looks[0], session.Result{Choices: choices(x.auto)}, err, x.now), x.looks[1:]
		x.advance()
		x.judge(t)
	}
}

func (x *trial) judge(t *rapid.T) {
	for _, in := range x.intents {
		x.given[string(in.Op)+string(in.Launch.Mode)]++
		if why := x.fault(in); why != "" {
			t.Fatalf("%+v %s", in, why)
		}
	}
	x.intents = nil
	if _, next := x.drawAt(x.now); !next.IsZero() && !next.After(x.now) {
		t.Fatalf("at %v the deck would spin, waking at %v", x.now, next)
	}
}

func (x *trial) fault(in session.Intent) string {
	shown, target := x.atDown[3], x.Find(in.Target)
	switch in.Op {
	case session.OpToday, session.OpChoices, session.OpHistory:
		x.looks = append(x.looks, in)
		return ""
	case session.OpNew, session.OpResume:
		return unless(in.Launch.Mode == session.Safe && shown.Page == deck.PageMode || x.auto && x.onYes && shown.Page == deck.PageDanger, "was not confirmed")
	case session.OpContinue, session.OpInterrupt:
		if shown = x.atDown[4]; shown.Page != deck.PageHome || target == nil || target.State.Blocked() || target.State == session.Unknown {
			return "would type where it must not"
		}
	case session.OpClose:
		if shown.Page != deck.PageClose {
			return "was not confirmed"
		}
	case session.OpIgnore:
		shown = x.atDown[4]
	}
	return unless(in.Target == shown.Selected, "is not for "+shown.Selected+", which was shown")
}

func unless(ok bool, fault string) string {
	if ok {
		return ""
	}
	return fault
}
