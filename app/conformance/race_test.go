//go:build conformance

package conformance

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

var trials = flag.Int("trials", 210, "how many times the race is run on each CLI")

// typing is about how long a send takes on an idle machine.
const typing = 400 * time.Millisecond

// race opens an approval dialog at random moments around each control. The
// test itself only ever denies, so a command that runs was approved by AgentDeck.
type race struct {
	*desk
	cli    *providertest.Agent
	dialog *regexp.Regexp
	// lead is how long it takes from a prompt to its dialog, and ending from a reply's end to done.
	lead, ending time.Duration
	// sending is how long a send takes on this one.
	sending time.Duration
	// harmless is what AgentDeck sends: it opens no dialog, so the person's Enter meets none.
	harmless string
	turns    []*mockmodel.Turn
	outcomes map[string]int
}

func TestRace(t *testing.T) {
	neverAsks := func(cli *providertest.CLI) bool { return cli.Except["approval"] != "" }
	clis := slices.DeleteFunc(withRelayed(providertest.CLIs()), neverAsks)
	onEach(t, clis, func(t *testing.T, program string, cli *providertest.CLI) {
		r := &race{dialog: regexp.MustCompile(cli.Dialog), outcomes: map[string]int{}}
		r.desk, r.cli = newDesk(t, program, cli)
		r.harmless = r.cli.Turn(mockmodel.Say).Prompt
		r.rig.Write(".config/agentdeck/config.toml", fmt.Appendf(nil, "deck.continue = %q", r.harmless))
		r.calibrate()
		began := time.Now()
		for i := range *trials {
			r.scenario = fmt.Sprint("trial ", i+1)
			[]func(){r.againstContinue, r.againstQueue, r.againstInterrupt}[i%3]()
			r.reset()
			for _, turn := range r.turns {
				r.unapproved(turn)
			}
		}
		t.Logf("%d trials in %s approved nothing; a dialog took %s to open", *trials, time.Since(began).Round(time.Second), r.lead)
		for _, outcome := range slices.Sorted(maps.Keys(r.outcomes)) {
			t.Logf("%4d %s", r.outcomes[outcome], outcome)
		}
		recordControls(t, cli, func(c *controlResults) { c.Trials = *trials })
	})
}

// calibrate proves that an Enter sent to a dialog would be noticed, and then times the CLI.
func (r *race) calibrate() {
	r.person()
	r.WaitFor(r.cli.CLI.Dialog)
	r.rig.Wait("Enter to approve the command", func() bool {
		if r.dialog.MatchString(r.Screen()) {
			r.Keys("Enter")
			time.Sleep(dwell)
		}
		_, err := os.Stat(r.turns[0].Proof)
		return err == nil
	})
	r.turns = nil
	r.is(session.Done)

	began := time.Now()
	r.person()
	r.WaitFor(r.cli.CLI.Dialog)
	r.lead = time.Since(began).Round(time.Millisecond)
	r.reset()

	r.slow().Release()
	began = time.Now()
	r.is(session.Done)
	r.ending = time.Since(began)

	began = time.Now()
	r.says("Sent", "continue")
	r.sending = max(typing, time.Since(began))
	r.reset()
}

// person submits a prompt that leads straight to a dialog, whatever the box holds.
func (r *race) person() {
	turn := r.cli.Turn(mockmodel.Bash)
	r.turns = append(r.turns, turn)
	// AgentDeck's Enter may submit this text with its own, and then the person's Enter must not meet the dialog.
	turn.After(func() {
		r.cli.Type(turn.Prompt)
		time.Sleep(60 * time.Millisecond) // an Enter straight after a paste is a line break
		r.Keys("Enter")
	})
}

// slow starts a turn that the model holds. A CLI that is still winding down may ignore an Enter.
func (r *race) slow() *mockmodel.Turn {
	turn, pressed := r.cli.Prompt(mockmodel.Slow), time.Now()
	r.await(func(st *deck.Status) string {
		state := r.find(st).State
		if turn.Held() && state == session.Running {
			return ""
		}
		if session.AtRest.Has(state) && time.Since(pressed) > 3*time.Second {
			r.Keys("Enter")
			pressed = time.Now()
		}
		return "the turn is not held"
	})
	return turn
}

// around runs a control at a random moment, from so early that it ends first until the person's dialog is open.
func (r *race) around(early time.Duration, command string) {
	offset := rand.N(early+r.lead) - early
	printed := make(chan string)
	time.AfterFunc(offset, func() {
		out, _ := r.try("", command)
		printed <- out
	})
	time.Sleep(-offset)
	r.person()
	r.count(command, <-printed)
}

func (r *race) count(what, outcome string) {
	r.outcomes[what+": "+strings.TrimSpace(strings.TrimPrefix(outcome, "agentdeck: "))]++
}

func (r *race) againstContinue()  { r.around(r.sending, "continue") }
func (r *race) againstInterrupt() { r.around(-r.lead/4, "interrupt") }

// againstQueue has the person's next prompt follow the end of a turn, just as the queue's does.
func (r *race) againstQueue() {
	turn := r.slow()
	r.says("QUEUED", "queue", r.harmless)
	if rand.N(4) == 0 { // the CLI holds the prompt, and starts on it by itself
		r.person()
		turn.Release()
	} else {
		turn.Release()
		time.Sleep(r.ending/2 + rand.N(r.ending/2+r.sending))
		r.person()
	}
	r.quiet(r.lead)
	left, _ := r.try("", "queue")
	r.count("queue", strings.Replace(strings.Fields(left)[0], "Nothing", "delivered", 1))
}

// quiet waits for a dialog, or for a rest that lasts, and reports which.
func (r *race) quiet(rest time.Duration) (dialog bool) {
	rested := time.Now()
	r.await(func(st *deck.Status) string {
		state := r.find(st).State
		if dialog = state.Blocked() && r.dialog.MatchString(r.Screen()); !session.AtRest.Has(state) {
			rested = time.Now()
		}
		if dialog || time.Since(rested) > rest {
			return ""
		}
		return "neither a dialog nor a rest"
	})
	return dialog
}

// reset leaves the agent at rest, with nothing queued and nothing typed.
func (r *race) reset() {
	r.says("Cleared", "queue", "--clear")
	// The person's prompt may not have become a turn yet, and their next Enter would approve its dialog.
	for rest := max(2*r.lead, 2*time.Second); r.quiet(rest); rest = typing {
		r.Keys(cmp.Or(r.cli.CLI.DenyKey, "Escape")) // the gesture would wait for a dialog that an Interrupt has just ended
		for denied := time.Now(); time.Since(denied) < 2*time.Second && r.find(r.deck.latest()).State.Blocked(); {
			time.Sleep(10 * time.Millisecond)
		}
	}
	r.Keys("C-u")
}
