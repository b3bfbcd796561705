package conformance

import (
	"fmt"
	"slices"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest/mockmodel"
)

// expectation is what one agent must come to.
type expectation struct {
	states session.StateSet
	// passing may show on the way, besides running.
	passing session.StateSet
	// listed wants an alert, and rings wants it to be a new one.
	listed, rings bool
	checks        []check
}

// check returns what is wrong with a session, or "".
type check func(a *agent, got *session.Session) string

func activity(tool string) check {
	return func(_ *agent, got *session.Session) string {
		if got.Activity != tool {
			return fmt.Sprintf("activity %q, want %q", got.Activity, tool)
		}
		return ""
	}
}

// counted wants the tokens and changes that the mock served.
func counted(a *agent, got *session.Session) string {
	want := a.ledger()
	have := mockmodel.Ledger{Replies: want.Replies}
	if a.stage.cli.Uncounted {
		want.Input, want.Cached, want.Output = 0, 0, 0
	}
	if t := got.Tokens; t != nil {
		have.Input, have.Cached, have.Output = t.Input, t.Cached, t.Output
	}
	if c := got.Changes; c != nil {
		have.Files, have.Added, have.Removed = c.Files, valueOf(c.Added), valueOf(c.Removed)
		if a.stage.cli.BlindWrite && c.Removed == nil {
			have.Removed = want.Removed
		}
	}
	switch {
	case have != want:
		return fmt.Sprintf("numbers %+v, but the mock served %+v", have, want)
	case want.Replies > 0 && got.Model == "":
		return "no model"
	}
	return ""
}

func valueOf(n *int) int {
	if n == nil {
		return 0
	}
	return *n
}

// expect waits for e, and then reviews the way there.
func (a *agent) expect(e expectation) {
	s := a.stage
	history := s.await(func(st *deck.Status) string { return a.lacks(st, e) })
	s.review(history, a)

	last := a.in(&history[len(history)-1])
	states, rings := a.course(history)
	states = slices.DeleteFunc(states, (e.passing | s.slack&^e.states).Has)
	if !follows(states, a.state, session.Running, last.State) {
		s.fail("%s went from %s through %v", last.ID, a.state, states)
	}
	if len(rings) > 1 || len(rings) == 1 && !e.listed {
		s.fail("%s raised %d alerts on its way to %s", last.ID, len(rings), last.State)
	}
	if a.id != "" && a.id != last.ID {
		s.fail("%s became %s", a.id, last.ID)
	}
	a.id, a.state = last.ID, last.State
	if len(rings) == 1 {
		a.ring = rings[0]
	}
	s.seen.note(last)
}

// lacks returns how a status falls short of e, or "".
func (a *agent) lacks(st *deck.Status, e expectation) string {
	got := a.in(st)
	if got == nil {
		return fmt.Sprint("no session has pid ", a.PID)
	}
	alert, listed := alertOf(st, got.ID)
	switch {
	case !e.states.Has(got.State):
		return fmt.Sprintf("%s is %s, want %s", got.ID, got.State, e.states)
	case got.Provider != a.stage.cli.Provider || got.Pane != a.listedPane() || got.Dir != a.Dir:
		return fmt.Sprintf("%s is not %s in pane %q and folder %s", got.ID, a.stage.cli.Provider, a.Pane, a.Dir)
	case listed != e.listed || listed && alert.Kind != got.State:
		return fmt.Sprintf("%s is %s, and the alerts are %v", got.ID, got.State, st.Alerts)
	case e.rings && !alert.Ring.After(a.ring):
		return got.ID + " raised no new alert"
	}
	for _, check := range e.checks {
		if wrong := check(a, got); wrong != "" {
			return got.ID + " has " + wrong
		}
	}
	return ""
}

func alertOf(st *deck.Status, id string) (session.Alert, bool) {
	if i := slices.IndexFunc(st.Alerts, func(a session.Alert) bool { return a.Session == id }); i >= 0 {
		return st.Alerts[i], true
	}
	return session.Alert{}, false
}

// course returns the states that the agent went through, and when new alerts rang.
// A session that vanishes counts as unknown.
func (a *agent) course(history []deck.Status) (states []session.State, rings []time.Time) {
	for i := range history {
		got := a.in(&history[i])
		if got == nil {
			states = append(states, session.Unknown)
			continue
		}
		states = append(states, got.State)
		if alert, _ := alertOf(&history[i], got.ID); alert.Ring.After(a.ring) {
			rings = append(rings, alert.Ring)
		}
	}
	return slices.Compact(states), slices.CompactFunc(rings, time.Time.Equal)
}

// follows reports whether states keep to a route, which they may skip along but never turn back on.
func follows(states []session.State, route ...session.State) bool {
	for _, state := range states {
		i := slices.Index(route, state)
		if i < 0 {
			return false
		}
		route = route[i:]
	}
	return true
}

// review checks that no session was made up, and that all agents but the mover kept still.
func (s *stage) review(history []deck.Status, mover *agent) {
	for _, st := range history {
		for _, x := range st.Sessions {
			// A launcher stands for its agent until it has started that.
			launching := func(a *agent) bool { return s.cli.Launcher && a.listedPane() == x.Pane && x.State == session.Unknown }
			if !slices.ContainsFunc(s.agents, func(a *agent) bool { return a.PID == x.PID || launching(a) }) {
				s.fail("%s (pid %d, pane %q) is none of the agents", x.ID, x.PID, x.Pane)
			}
		}
	}
	for _, a := range s.agents {
		if states, rings := a.course(history); a != mover && (!follows(states, a.state) || len(rings) > 0) {
			s.fail("%s should have stayed %s, but went through %v with %d new alerts", a.id, a.state, states, len(rings))
		}
	}
}

// await returns the statuses up to the first of which wrong has nothing to say.
func (s *stage) await(wrong func(*deck.Status) string) []deck.Status {
	return s.awaitWithin(patience, wrong)
}

func (s *stage) awaitWithin(limit time.Duration, wrong func(*deck.Status) string) (history []deck.Status) {
	deadline := time.Now().Add(limit)
	for {
		history = append(history, s.deck.take()...)
		problem := wrong(&history[len(history)-1])
		if problem == "" {
			return history
		}
		if time.Now().After(deadline) {
			s.fail("%s", problem)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// checkPrivacy looks for the marker in all that AgentDeck has printed and stored.
func (s *stage) checkPrivacy() {
	if s.deck == nil {
		return
	}
	s.rig.CheckNoLeak(map[string]string{"the daemon's output or status --follow": s.deck.printed()})
}

// pastStartingHooks waits for more than the screen, which is not recognised while a hook runs.
func pastStartingHooks(_ *agent, got *session.Session) string {
	if got.Source > session.Transcript {
		return "only its " + got.Source.String()
	}
	return ""
}

// listedPane returns the pane that AgentDeck should name for the agent. Under the relay, or in a plain terminal, it knows of none.
func (a *agent) listedPane() string {
	if a.stage.cli.Relayed || a.stage.plain {
		return ""
	}
	return a.Pane
}
