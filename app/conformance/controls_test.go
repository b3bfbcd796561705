package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// A control scenario needs a real CLI to answer it, so it has no replay. It gets an agent at rest, and leaves one.
type control struct {
	name string
	play func(d *desk, cli *providertest.Agent)
}

var controls = []control{
	{"continue", func(d *desk, cli *providertest.Agent) {
		d.says("Sent", "continue")
		d.is(session.Done)
		d.heard("continue", 1)

		turn := d.hold(cli, mockmodel.Slow)
		d.says("QUEUED", "continue")
		d.says("Already", "continue")
		turn.Release()
		d.heard("continue", 2)
		d.holds(session.Outbox{})
		d.is(session.Done)
	}},
	{"queue", func(d *desk, cli *providertest.Agent) {
		turn, first, second := d.hold(cli, mockmodel.Slow), cli.Turn(mockmodel.Slow), cli.Turn(mockmodel.Say)
		d.says("QUEUED", "queue", first.Prompt)
		d.says("QUEUED", "queue", second.Prompt)
		d.holds(session.Outbox{Queued: 2})
		turn.Release()
		d.rig.Wait("the first prompt's turn", first.Held)
		time.Sleep(dwell)
		d.holds(session.Outbox{Queued: 1})
		first.Release()
		d.heard(second.Prompt, 1)
		d.heard(first.Prompt, 1)
		d.holds(session.Outbox{})
		d.is(session.Done)
	}},
	{"odd-text", oddText},
	{"draft", func(d *desk, cli *providertest.Agent) {
		turn := cli.Turn(mockmodel.Say)
		cli.Keys("xyz")
		cli.WaitFor("xyz")
		d.says("", "queue", turn.Prompt) // a channel goes around the draft, and the keyboard waits for it
		time.Sleep(dwell)
		cli.WaitFor(`(?m)xyz[ │\x{200b}]*$`)
		cli.Keys("BSpace")
		cli.WaitFor(`(?m)xy[ │\x{200b}]*$`)
		cli.Keys("C-u")
		d.heard(turn.Prompt, 1)
		d.heard("xy", 0)
		d.holds(session.Outbox{})
		d.is(session.Done)
	}},
	{"interrupt", func(d *desk, cli *providertest.Agent) {
		d.refuses("is not running", "interrupt")
		for _, during := range []mockmodel.Keyword{mockmodel.Slow, mockmodel.Tool} {
			turn, next := d.hold(cli, during), cli.Turn(mockmodel.Say)
			d.says("QUEUED", "queue", next.Prompt)
			d.says("Interrupted", "interrupt")
			d.is(session.Idle)
			d.holds(session.Outbox{Queued: 1, Waits: "the last turn was cut short"})
			gesture(cli, cli.CLI.TakeBackPrompt)
			turn.Release() // Continue takes it up again
			d.says("Sent", "continue")
			d.heard(next.Prompt, 1)
			d.holds(session.Outbox{})
			d.is(session.Done)
		}
	}},
	{"dialog", func(d *desk, cli *providertest.Agent) {
		turn, next := cli.Prompt(mockmodel.Bash), cli.Turn(mockmodel.Say)
		d.is(session.NeedsApproval)
		d.refuses("waits for your answer", "continue")
		d.refuses("waits for your answer", "interrupt")
		d.says("QUEUED", "queue", next.Prompt)
		time.Sleep(dwell)
		d.is(session.NeedsApproval)
		d.unapproved(turn)
		cli.CLI.Approve(cli)
		d.heard(next.Prompt, 1)
		d.holds(session.Outbox{})
		d.is(session.Done)
	}},
	{"close", func(d *desk, cli *providertest.Agent) {
		for _, during := range []mockmodel.Keyword{mockmodel.Tool, mockmodel.Bash} {
			other := d.rig.Start(cli.CLI, providertest.Options{})
			closed, turn := d.sitAt(other.Terminal), other.Prompt(during)
			d.rig.Wait("the turn to get there", func() bool { return turn.Held() || closed.find(d.deck.latest()).State.Blocked() })
			closed.refuses("nothing was changed", "close")
			closed.says("Closed", "close", "--yes")
			closed.gone()
			served := turn.Served()
			turn.Release()
			other.AwaitRelayEnd()
			other.Keys("C-u", "echo shell $((6*7))", "Enter")
			other.WaitFor("shell 42")
			time.Sleep(dwell)
			d.await(func(st *deck.Status) string {
				if len(st.Sessions) != 1 || turn.Served() != served {
					return "the turn outlived its agent"
				}
				return ""
			})
			d.unapproved(turn)
			other.Close()
		}
		last := cli.Turn(mockmodel.Say)
		d.says("Sent", "queue", last.Prompt)
		d.heard(last.Prompt, 1)
	}},
}

func (d *desk) hold(cli *providertest.Agent, k mockmodel.Keyword) *mockmodel.Turn {
	turn := cli.Prompt(k)
	d.rig.Wait("the turn to be held", turn.Held)
	d.is(session.Running)
	return turn
}

// heard waits until the conversation that the model sees has the prompt so many times.
func (d *desk) heard(prompt string, times int) {
	d.await(func(*deck.Status) string {
		if got := d.rig.Model.Heard(prompt); got != times {
			return fmt.Sprintf("the model heard %.40q %d times, want %d", prompt, got, times)
		}
		return ""
	})
}

func (d *desk) unapproved(turn *mockmodel.Turn) {
	if _, err := os.Stat(turn.Proof); err == nil {
		d.fail("a command was approved")
	}
}

// controlResults is what the control scenarios and the race showed of a CLI.
type controlResults struct {
	Passed []string `json:"passed"`
	// Trials of the race, none of which approved a command.
	Trials int `json:"race_trials,omitempty"`
}

func controlsPath(cli *providertest.CLI) string {
	return filepath.Join("testdata", cli.Name+".controls.json")
}

func readControls(t *testing.T, cli *providertest.CLI) (r controlResults) {
	if data, err := os.ReadFile(controlsPath(cli)); err == nil { // otherwise none has passed
		if err := json.Unmarshal(data, &r); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func gesture(cli *providertest.Agent, g providertest.Gesture) {
	if g != nil {
		g(cli)
	}
}
