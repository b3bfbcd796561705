//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// A turnScenario is one in which the end of a reply is not done, or its numbers are not the agent's.
// It gets an agent that has just finished a turn, and leaves one at rest.
type turnScenario struct {
	name string
	// on lists the providers that it applies to, unless that is all.
	on   []string
	play func(d *desk, a *providertest.Agent)
}

var turnScenarios = []turnScenario{
	{name: "transcript", play: explainsTranscript},
	{name: "typed-ahead", play: func(d *desk, a *providertest.Agent) {
		first := d.hold(a, mockmodel.Slow)
		second := lineUp(a)
		d.staysRunning(func() {
			first.Release()
			d.rig.Wait("the second turn", second.Held)
		})
		second.Release()
		d.is(session.Done)
	}},
	{name: "interrupt-ahead", play: func(d *desk, a *providertest.Agent) {
		d.hold(a, mockmodel.Slow)
		lineUp(a)
		d.says("Interrupted", "interrupt")
		time.Sleep(2 * dwell)
		if state := d.now().State; state != session.Idle {
			d.fail("it is %s after Interrupt", state)
		}
		a.EmptyBox()
	}},
	// Claude Code has the model answer the command, which makes it a turn.
	{name: "shell", on: []string{"codex", "copilot", "gemini", "opencode", "pi", "kimi"}, play: func(d *desk, a *providertest.Agent) {
		command, habits := d.rig.Model.Command(a.Dir), d.cli.Habits()
		d.isNoNews(func() {
			habits.Shell(a, command.Prompt)
			d.rig.Wait("the command to start", command.Held)
			time.Sleep(dwell)
			command.Release()
			if habits.AfterShell != nil {
				habits.AfterShell(a)
			}
			a.WaitForRest()
		})
	}},
	// With so short a conversation, pi has nothing to compact.
	{name: "compact", on: []string{"claude", "codex", "copilot", "gemini", "opencode", "cline", "crush", "kimi"}, play: func(d *desk, a *providertest.Agent) {
		d.say(a) // an older Claude Code refuses to compact a single turn
		d.isNoNews(func() { d.compact(a, func() {}) })
		d.say(a)
		next, queued := a.Turn(mockmodel.Say), time.Now()
		d.compact(a, func() { d.says("", "queue", next.Prompt) })
		d.heard(next.Prompt, 1)
		d.until("done with the queued prompt", func(x *session.Session) bool {
			return x.State == session.Done && x.TurnStart.After(queued) && x.Outbox == session.Outbox{}
		})
	}},
	{name: "rewind", on: []string{"claude", "codex", "gemini", "opencode", "pi", "kimi"}, play: func(d *desk, a *providertest.Agent) {
		d.say(a)
		spent := d.spent()
		d.cli.Habits().Rewind(a)
		a.EmptyBox()
		d.totals(spent.Add(d.say(a)))
	}},
	{name: "review", on: []string{"codex"}, play: func(d *desk, a *providertest.Agent) {
		spent, review := d.spent(), a.Turn(mockmodel.Slow)
		a.Submit("/review " + review.Prompt)
		d.rig.Wait("the review", review.Held)
		d.is(session.Running)
		review.Release()
		d.is(session.Done)
		d.totals(spent.Add(review.Served()))
	}},
	{name: "goal", on: []string{"codex"}, play: func(d *desk, a *providertest.Agent) {
		complete := d.cli.Habits().ReachGoal
		goal := d.rig.Model.Script(mockmodel.Call{}, mockmodel.Call{}, complete) // two turns of text alone come first
		goal.After(func() {
			a.Submit("/goal " + goal.Prompt)
			d.is(session.Running)
			d.deck.take()
		})
		d.rig.Wait("the goal's last turn", goal.Held)
		if states, _ := (&agent{Terminal: d.Terminal}).course(d.deck.take()); !slices.Equal(states, []session.State{session.Running}) {
			d.fail("it went through %v on its way to the goal", states)
		}
		goal.Release()
		d.is(session.Done)
	}},
	{name: "workflow", on: []string{"claude"}, play: func(d *desk, a *providertest.Agent) {
		spent, work := d.spent(), a.Turn(mockmodel.Slow)
		script := fmt.Sprintf("export const meta = {name: 'job', description: 'Mock job'}\nawait agent(%q)", work.Prompt)
		lead := d.rig.Model.Script(mockmodel.Call{Name: "Workflow", Args: mockmodel.JSON(`{"script":%s}`, script)})
		a.Submit(lead.Prompt)
		d.rig.Wait("the workflow's agent", work.Held)
		d.is(session.Running)
		d.staysRunning(lead.Release)
		work.Release()
		d.is(session.Done)
		d.totals(spent.Add(lead.Served()).Add(work.Served()))
	}},
	{name: "moved-command", on: []string{"claude"}, play: func(d *desk, a *providertest.Agent) {
		command := d.hold(a, mockmodel.Tool)
		d.staysRunning(func() {
			a.WaitFor(`ctrl\+b`)
			a.Keys("C-b", "C-b")
			d.rig.Wait("the model's reply", func() bool { return command.Served().Replies == 2 })
		})
		command.Release()
		d.is(session.Done)
	}},
	{name: "fork", on: []string{"claude", "codex", "copilot", "opencode", "pi", "cline"}, play: func(d *desk, a *providertest.Agent) {
		d.cli.Habits().Fork(a)
		d.is(session.Idle) // until the copy is made, a prompt would go to the original
		a.WaitForRest()
		d.totals(d.say(a))
	}},
	{name: "headless-beside", on: []string{"gemini", "pi", "cline", "crush", "kimi"}, play: func(d *desk, a *providertest.Agent) {
		spent := d.spent()
		d.isNoNews(func() {
			args := append(d.cli.Habits().OneOff, a.Turn(mockmodel.Say).Prompt)
			run := d.rig.Command(filepath.Join(providertest.Tools(), "bin", d.cli.Provider), args...)
			run.Env = slices.Concat(run.Env, d.rig.Headless(d.cli))
			if out, err := run.CombinedOutput(); err != nil {
				d.fail("the headless run: %v: %s", err, out)
			}
		})
		d.totals(spent)
	}},
	// This one leaves the side chat open, so no other of Codex's comes after it.
	{name: "side-chat", on: []string{"codex"}, play: func(d *desk, a *providertest.Agent) {
		main, side := d.hold(a, mockmodel.Slow), a.Turn(mockmodel.Say)
		d.staysRunning(func() {
			a.Submit("/side " + side.Prompt)
			d.rig.Wait("the side chat's reply", func() bool { return side.Served().Replies == 1 })
		})
		main.Release()
		d.is(session.Done)
	}},
	{name: "twins", on: []string{"gemini", "pi", "kimi", "cline", "crush"}, play: twins},
}

// TestTurns holds each real CLI to what done means, and to whose numbers are whose.
func TestTurns(t *testing.T) {
	onEach(t, providertest.CLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		owner := &sharedTB{TB: t}
		defer owner.end()
		var d *desk
		var running *providertest.Agent
		for _, sc := range turnScenarios {
			if sc.on != nil && !slices.Contains(sc.on, cli.Provider) {
				continue
			}
			passed := t.Run(sc.name, func(t *testing.T) {
				owner.TB = t
				if d == nil {
					d, running = newDesk(owner, program, cli)
				}
				d.scenario = sc.name
				d.say(running)
				sc.play(d, running)
				d.checkPrivacy()
			})
			owner.TB = t
			if !passed {
				owner.end()
				d = nil
			}
		}
	})
}

func (d *desk) now() *session.Session {
	return d.until("listed", func(*session.Session) bool { return true })
}

func (d *desk) spent() mockmodel.Ledger {
	if d.cli.Uncounted {
		return mockmodel.Ledger{}
	}
	tokens := d.until("with tokens", func(x *session.Session) bool { return x.Tokens != nil }).Tokens
	return mockmodel.Ledger{Input: tokens.Input, Output: tokens.Output}
}

// say runs a whole turn, and returns what that spent.
func (d *desk) say(a *providertest.Agent) mockmodel.Ledger {
	began := d.newTurnsEndAfter()
	turn := a.Prompt(mockmodel.Say)
	d.until("done", func(x *session.Session) bool { return x.State == session.Done && x.TurnEnd.After(began) })
	a.WaitForRest()
	return turn.Served()
}

// newTurnsEndAfter returns a time that only the end of a turn which has yet to begin is dated after.
func (d *desk) newTurnsEndAfter() time.Time {
	if d.cli.Evidence.WholeSeconds { // it may be dated before it began
		return d.now().TurnEnd
	}
	return time.Now()
}

// during returns the states that the agent goes through while something is done, and the alerts that ring.
func (d *desk) during(do func()) ([]session.State, []time.Time) {
	watched := &agent{Terminal: d.Terminal, ring: time.Now()}
	d.deck.take()
	do()
	time.Sleep(2 * dwell)
	return watched.course(d.deck.take())
}

func (d *desk) staysRunning(do func()) {
	if states, _ := d.during(do); !slices.Equal(states, []session.State{session.Running}) {
		d.fail("it went through %v, and should have stayed running", states)
	}
}

// isNoNews wants the done from before to stand afterwards, with no new alert.
func (d *desk) isNoNews(do func()) {
	before := d.now().Since
	states, rings := d.during(func() {
		do()
		d.until("done as before", func(x *session.Session) bool { return x.State == session.Done && x.Since.Equal(before) })
	})
	if len(rings) > 0 || slices.ContainsFunc(states, func(s session.State) bool { return s != session.Done && s != session.Running }) {
		d.fail("it went through %v, with %d new alerts", states, len(rings))
	}
}

// compact has the CLI compact its conversation, and calls meanwhile while the model holds the summary back.
func (d *desk) compact(a *providertest.Agent, meanwhile func()) {
	summary, habits := a.Turn(mockmodel.Slow), d.cli.Habits()
	d.rig.Model.Assign(habits.SummaryRequest, summary)
	habits.Compact(a)
	d.rig.Wait("the request for a summary", summary.Held)
	time.Sleep(dwell)
	meanwhile()
	summary.Release()
	a.WaitForRest()
	d.rig.Model.Assign(habits.SummaryRequest, nil)
}

// lineUp lines a turn up in the CLI's own queue.
func lineUp(a *providertest.Agent) *mockmodel.Turn {
	turn, habits := a.Turn(mockmodel.Slow), a.CLI.Habits()
	gesture(a, habits.DelayPrompt)
	a.Type(turn.Prompt)
	a.Keys(habits.TypeAhead)
	a.WaitFor(habits.LinedUp)
	return turn
}

// twins starts two agents at the same moment in one folder. Each must have its own state and numbers.
func twins(d *desk, _ *providertest.Agent) {
	agents := d.rig.StartTogether(d.cli, providertest.Options{Dir: filepath.Join(d.rig.Home, "twins")}, 2)
	var desks []*desk
	for _, a := range agents {
		desks = append(desks, d.sitAt(a.Terminal))
	}
	first := desks[0].say(agents[0])
	second := desks[1].say(agents[1]).Add(desks[1].say(agents[1]))
	desks[0].totals(first)
	desks[1].totals(second)
}

// explainsTranscript wants the transcript alone to give what the session shows.
func explainsTranscript(d *desk, a *providertest.Agent) {
	edits := a.Prompt(mockmodel.Edit)
	d.rig.Wait("the edits", func() bool { return edits.Served().Replies == 4 })
	live := d.until("done with its edits", func(x *session.Session) bool {
		return x.State == session.Done && x.Changes != nil && x.Changes.Files == edits.Served().Files
	})
	want, _ := json.Marshal(catalog.TranscriptSummary{
		State: live.State, Model: live.Model, Tokens: live.Tokens, CostUSD: live.CostUSD, Changes: live.Changes,
	})
	var got catalog.TranscriptSummary
	out := d.run("explain", "--json", "--provider", d.cli.Provider, "--transcript", d.transcript())
	if err := json.Unmarshal(out, &got); err != nil {
		d.fail("explain printed %s: %v", out, err)
	}
	if d.cli.Integrated { // a status line gives a cost that no transcript has
		got.CostUSD = live.CostUSD
	}
	if summary, _ := json.Marshal(got); string(summary) != string(want) {
		d.fail("the transcript gives %s, and the session %s", summary, want)
	}
}

// transcript returns the largest of the files that the driver names for a conversation's log.
func (d *desk) transcript() (largest string) {
	var size int64
	for _, pattern := range d.cli.Evidence.Files {
		paths, _ := filepath.Glob(filepath.Join(d.rig.Home, pattern)) // the pattern is valid
		for _, path := range paths {
			info, err := os.Stat(path)
			if ext := filepath.Ext(path); err == nil && info.Size() > size && (ext == ".jsonl" || ext == ".db" || strings.HasSuffix(path, ".messages.json")) {
				largest, size = path, info.Size()
			}
		}
	}
	return largest
}
