//go:build conformance

package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/conformance/oracle"
	"agentdeck/core/deck"
	"agentdeck/core/testwait"
	"agentdeck/providers/providertest"
)

var (
	exploreSeed    = flag.Uint64("seed", 0, "the seed of TestExplore; 0 picks one")
	exploreSteps   = flag.Int("steps", 100, "how many steps TestExplore takes")
	exploreScript  = flag.String("script", "", "the actions that TestExplore takes in place of random ones")
	exploreWithout = flag.String("without", "", "the actions that TestExplore leaves out")
)

// TestExplore has a random user work each real CLI, and holds AgentDeck against the oracle after each step.
func TestExplore(t *testing.T) {
	seed := *exploreSeed
	for seed == 0 {
		seed = uint64(rand.Uint32())
	}
	script, without := namedActions(t, *exploreScript), namedActions(t, *exploreWithout)
	onEach(t, providertest.CLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		e := &explorer{habits: cli.Habits()}
		defer e.report(t, cli, seed)
		e.start(t, program, cli)
		if len(script) > 0 {
			e.follow(script)
		} else {
			e.wander(rand.New(rand.NewPCG(seed, 0)), *exploreSteps, without)
		}
		e.judge(dwell)
		e.searchForText()
	})
}

// explorer is a person at one CLI, with the oracle beside them.
type explorer struct {
	*stage
	habits providertest.Habits
	real   *providertest.Agent
	oracle *oracle.Agent
	// id is the session's, which must hold for the life of the process.
	id string
	// history is what AgentDeck has said in this step.
	history []oracle.Status
	// endShellOrCompact lets the shell command or the compaction end, and waits for that.
	endShellOrCompact func()
	// shellSent reports whether the model has been told of the conversation's latest shell command. It is nil with none.
	shellSent func() bool
	// columns is the pane's width, once it has been resized.
	columns int
	taken   []string
}

func (e *explorer) start(t *testing.T, program string, cli *providertest.CLI) {
	e.stage = newStage(t, program, cli, nil)
	e.scenario = "start"
	e.watch()
	e.launch(providertest.Options{})
	e.oracle = oracle.New()
	e.oracle.Uncounted = cli.Uncounted
	e.judge(0)
}

func (e *explorer) launch(o providertest.Options) {
	e.real = e.rig.Start(e.cli, o)
	e.agents = []*agent{{Terminal: e.real.Terminal, stage: e.stage}}
	e.id = ""
}

// wander takes random steps. The same seed gives the same ones, because only the oracle says which are possible.
func (e *explorer) wander(random *rand.Rand, steps int, without []*action) {
	for range steps {
		var lots []*action
		for _, a := range actions {
			if a.possible(e) && !slices.Contains(without, a) {
				lots = append(lots, slices.Repeat([]*action{a}, a.weight)...)
			}
		}
		if len(lots) == 0 {
			e.fail("no action is left")
		}
		e.take(lots[random.IntN(len(lots))])
	}
}

func (e *explorer) follow(script []*action) {
	for _, a := range script {
		if !a.possible(e) {
			e.fail("%s is not possible after this step", a.name)
		}
		e.take(a)
	}
}

func (e *explorer) take(a *action) {
	e.taken = append(e.taken, a.name)
	e.scenario = fmt.Sprintf("step %d, %s", len(e.taken), a.name)
	e.rig.T.Log(e.scenario)
	a.do(e)
	e.judge(a.watch)
}

// judge waits until AgentDeck agrees with the oracle, and still does after it has been watched for so long.
// What comes later counts against the next step.
func (e *explorer) judge(watch time.Duration) {
	e.awaitAgreement()
	if watch > 0 {
		time.Sleep(watch)
		e.awaitAgreement()
	}
	e.oracle.Agree(e.history)
	e.history = nil
}

func (e *explorer) awaitAgreement() {
	deadline := time.Now().Add(testwait.Timeout) // the CLI must get there too
	for {
		e.readStatuses()
		log := e.rig.Model.Log()
		if err := e.oracle.Forbids(e.history, log); err != nil {
			e.fail("%v", err)
		}
		err := e.oracle.Lacks(e.history[len(e.history)-1], log)
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			e.fail("%v", err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (e *explorer) readStatuses() {
	for _, st := range e.deck.take() {
		e.history = append(e.history, e.statusIn(&st))
	}
}

// statusIn returns what a status says of the agent, which must be all that it lists.
func (e *explorer) statusIn(st *deck.Status) oracle.Status {
	for _, other := range st.Sessions {
		if other.PID != e.real.PID {
			e.fail("%s (pid %d, pane %q, %s) is not the agent", other.ID, other.PID, other.Pane, other.State)
		}
	}
	if len(st.Sessions) == 0 {
		return oracle.Status{State: oracle.Unlisted}
	}
	got := st.Sessions[0]
	if len(st.Sessions) > 1 || e.id != "" && got.ID != e.id {
		e.fail("%s became %s", e.id, st.Sessions[len(st.Sessions)-1].ID)
	}
	e.id = got.ID
	status := oracle.Status{State: oracle.State(got.State.String()), Queued: got.Queued, Unconfirmed: got.Unconfirmed}
	if alert, listed := alertOf(st, got.ID); listed {
		status.Alert, status.Ring = oracle.State(alert.Kind.String()), alert.Ring
	}
	if t := got.Tokens; t != nil {
		status.Tokens.Input, status.Tokens.Cached, status.Tokens.Output = t.Input, t.Cached, t.Output
	}
	return status
}

// searchForText looks for a leak, unless a queued prompt is rightly in AgentDeck's folder.
func (e *explorer) searchForText() {
	if emptyQueue(e) {
		e.checkPrivacy()
	}
}

// report ends a failure with the command that takes the same steps again.
func (e *explorer) report(t *testing.T, cli *providertest.CLI, seed uint64) {
	if !t.Failed() {
		t.Logf("seed %d: no disagreement in %d steps", seed, len(e.taken))
		return
	}
	t.Logf("seed %d failed after these %d steps:\nmake explore CLIS=%s SCRIPT=%q", seed, len(e.taken), cli.Name, strings.Join(e.taken, " "))
}

func namedActions(t *testing.T, names string) []*action {
	var named []*action
	for name := range strings.FieldsSeq(names) {
		i := slices.IndexFunc(actions, func(a *action) bool { return a.name == name })
		if i < 0 {
			t.Fatalf("%q is not an action; exploreactions_test.go lists them", name)
		}
		named = append(named, actions[i])
	}
	return named
}
