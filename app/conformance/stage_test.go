package conformance

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

const (
	// patience is how long AgentDeck gets to agree. It is long only for a loaded machine's sake.
	patience = 25 * time.Second
	// dwell is how long a state is watched for a change that must not come.
	dwell = 700 * time.Millisecond
)

// world is where the agents come from: real CLIs, or a recording of them.
type world interface {
	start(a *agent, o providertest.Options)
	// moment brackets one judgement. A recording first plays what led up to it;
	// a recorder afterwards notes how things stand.
	moment(agents []*agent, judge func())
}

// stage is one AgentDeck that watches one CLI's agents.
type stage struct {
	cli   *providertest.CLI
	rig   *apptest.Rig
	world world
	deck  *watcher
	// agents are those still running, oldest first.
	agents   []*agent
	started  int
	scenario string
	// plain is set if AgentDeck does not know of the rig's tmux.
	plain bool
	// slack holds the states that may show in passing, besides running.
	slack session.StateSet
	seen  *results
}

// agent is one process, and what AgentDeck is known to have said of it.
type agent struct {
	providertest.Terminal
	stage  *stage
	number int
	// real is nil in a replay. turns are those of the conversation on show.
	real  *providertest.Agent
	turns []*mockmodel.Turn
	// recorded is the ledger in a replay.
	recorded mockmodel.Ledger

	id    string
	state session.State
	ring  time.Time
}

func (s *stage) play(sc scenario) {
	s.scenario = sc.name
	if s.deck == nil {
		s.watch()
	}
	if len(s.agents) == 0 {
		s.start(providertest.Options{})
	}
	sc.play(s, s.agents[0])
	s.checkPrivacy()
}

// start starts an agent, which must be found at rest and raise no alert.
func (s *stage) start(o providertest.Options) *agent {
	s.started++
	a := &agent{stage: s, number: s.started}
	s.world.start(a, o)
	s.agents = append(s.agents, a)
	want := session.SetOf(session.Idle)
	if o.Resume {
		want |= session.SetOf(session.Done)
	}
	e := expectation{states: want, passing: session.SetOf(session.Idle)}
	if s.cli.Integrated {
		e.checks = []check{pastStartingHooks}
	}
	s.moment(func() { a.expect(e) })
	return a
}

func (s *stage) moment(judge func()) { s.world.moment(s.agents, judge) }

// do acts on the real CLI. A replay leaves it out, and plays what came of it.
func (a *agent) do(gesture providertest.Gesture) {
	if a.real != nil && gesture != nil {
		gesture(a.real)
	}
}

func (a *agent) turn() *mockmodel.Turn { return a.turns[len(a.turns)-1] }

func (a *agent) ledger() mockmodel.Ledger {
	sum := a.recorded
	for _, turn := range a.turns {
		sum = sum.Add(turn.Served())
	}
	return sum
}

// becomes expects a new state, with exactly one alert if it deserves one. At rest, the numbers must be right too.
func (a *agent) becomes(state session.State, checks ...check) {
	if session.AtRest.Has(state) {
		checks = append(checks, counted)
	}
	a.stage.moment(func() {
		a.expect(expectation{states: session.SetOf(state), listed: state.Alerts(), rings: state.Alerts(), checks: checks})
	})
}

// settles expects idle after one of the CLI's own commands, which may show as running for an instant.
func (a *agent) settles() {
	idle := session.SetOf(session.Idle)
	e := expectation{states: idle, passing: idle, checks: []check{counted}}
	a.stage.moment(func() {
		a.expect(e)
		time.Sleep(dwell)
		a.expect(e)
	})
}

// found expects a state that began before AgentDeck did. It is listed, and may ring.
func (a *agent) found(state session.State) {
	a.expect(expectation{states: session.SetOf(state), listed: true})
}

// stays expects nothing to change for a while.
func (a *agent) stays() {
	a.stage.moment(func() {
		time.Sleep(dwell)
		a.stage.review(a.stage.deck.take(), nil)
	})
}

// ends expects the agent's session to go with no alert, and leave so many that have no pane.
func (a *agent) ends(detached int) {
	s := a.stage
	s.agents = slices.DeleteFunc(s.agents, func(other *agent) bool { return other == a })
	s.moment(func() {
		history := s.await(func(st *deck.Status) string {
			if a.in(st) != nil || len(st.Sessions) != len(s.agents)+detached {
				return fmt.Sprintf("want pane %s gone, and %d sessions", a.Pane, len(s.agents)+detached)
			}
			return ""
		})
		time.Sleep(dwell)
		history = append(history, s.deck.take()...)
		for i := range history {
			st := &history[i]
			for _, alert := range st.Alerts {
				if alert.Ring.After(a.ring) && !slices.ContainsFunc(s.agents, func(b *agent) bool { return b.id == alert.Session }) {
					s.fail("the end of %s raised a %s alert", a.id, alert.Kind)
				}
			}
			st.Sessions = slices.DeleteFunc(st.Sessions, func(x session.Session) bool {
				return x.PID == a.PID || x.Pane == "" && detached > 0 && session.SetOf(session.Unknown, a.state).Has(x.State)
			})
		}
		s.review(history, nil)
	})
}

// dies expects an error alert from the agent's ended session, which Close then takes away.
func (a *agent) dies() {
	s := a.stage
	s.agents = slices.DeleteFunc(s.agents, func(other *agent) bool { return other == a })
	s.moment(func() {
		s.await(func(st *deck.Status) string {
			alert, listed := alertOf(st, a.id)
			if !listed || alert.Kind != session.Error || !alert.Ring.After(a.ring) || !st.Find(a.id).Ended {
				return a.id + " raised no error as it died"
			}
			return ""
		})
	})
	if out, err := s.rig.Command(s.rig.Program, "close", a.id, "--yes").CombinedOutput(); err != nil {
		s.fail("close %s: %v: %s", a.id, err, out)
	}
	s.await(func(st *deck.Status) string {
		if a.in(st) != nil {
			return a.id + " is still listed"
		}
		return ""
	})
}

// in returns the agent's session, or nil.
func (a *agent) in(st *deck.Status) *session.Session {
	if i := slices.IndexFunc(st.Sessions, func(s session.Session) bool { return s.PID == a.PID }); i >= 0 {
		return &st.Sessions[i]
	}
	return nil
}

// fail ends the scenario, with all that helps to see why.
func (s *stage) fail(format string, args ...any) {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", s.scenario, fmt.Sprintf(format, args...))
	if s.deck != nil {
		fmt.Fprintf(&b, "--- latest statuses\n%s", s.deck.tail())
		for _, x := range s.deck.latest().Sessions {
			fmt.Fprintf(&b, "--- explain %s\n%s", x.ID, s.run("explain", x.ID))
		}
	}
	for _, a := range s.agents {
		if a.Pane != "" {
			fmt.Fprintf(&b, "--- pane %s\n%s\n", a.Pane, strings.TrimSpace(a.Screen()))
		}
	}
	s.rig.T.Fatal(b.String())
}
