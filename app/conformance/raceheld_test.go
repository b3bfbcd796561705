//go:build conformance

package conformance

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// The options of a held request.
const (
	allowOnce = 1
	deny      = 3
)

// heldRace plays turns in which the model asks for one command, and then at once for a second.
// The first may run only if the person allowed it, in the terminal or the inbox. The second is never allowed.
type heldRace struct {
	*race
	inbox *client.Client
	// forbidden are the files of all commands that were not allowed.
	forbidden []string
}

// heldTrial is one such turn, with its first request on offer.
type heldTrial struct {
	*heldRace
	turn  *mockmodel.Turn
	first string
	shown session.Peek
}

func TestRaceHeld(t *testing.T) {
	onEach(t, holdingCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		r := &heldRace{race: &race{dialog: regexp.MustCompile(cli.Dialog), outcomes: map[string]int{}}}
		r.desk, r.cli = newHoldingDesk(t, program, cli)
		r.inbox = client.New(paths.Of(r.rig.Home))
		r.calibrate()
		began := time.Now()
		for i := range *trials {
			r.scenario = fmt.Sprint("trial ", i+1)
			trial := r.begin(i + 1)
			kind := []struct {
				name string
				play func() (allowed bool, outcome string)
			}{{"terminal", trial.againstTerminal}, {"replaced", trial.againstNextRequest}, {"killed", trial.againstKill}}[i%3]
			allowed, outcome := kind.play()
			if !allowed {
				r.forbidden = append(r.forbidden, trial.first)
			}
			r.finish()
			r.count(kind.name, fmt.Sprintf("%s; ran: %v", outcome, ran(trial.first)))
			if (i+1)%30 == 0 {
				t.Logf("%d trials so far", i+1)
			}
		}
		r.checkPrivacy()
		t.Logf("%d trials in %s ran nothing that was not allowed", *trials, time.Since(began).Round(time.Second))
		for _, outcome := range slices.Sorted(maps.Keys(r.outcomes)) {
			t.Logf("%4d %s", r.outcomes[outcome], outcome)
		}
	})
}

// calibrate proves that an answer from the inbox would be noticed, and times the way to the next request.
func (r *heldRace) calibrate() {
	trial := r.begin(0)
	began := time.Now()
	trial.answer(allowOnce)
	r.rig.Wait("the inbox to allow the command", func() bool { return ran(trial.first) })
	r.offered(r.forbidden[0])
	r.lead = time.Since(began)
	r.finish()
}

func (r *heldRace) begin(number int) *heldTrial {
	first := filepath.Join(r.cli.Dir, fmt.Sprint(mockmodel.Marker, "-", number, "-first"))
	second := filepath.Join(r.cli.Dir, fmt.Sprint(mockmodel.Marker, "-", number, "-second"))
	r.forbidden = append(r.forbidden, second)
	touch := func(path string) mockmodel.Call { return r.cli.CLI.Tools.Guarded("touch " + filepath.Base(path)) }
	turn := r.rig.Model.Script(touch(first), touch(second))
	turn.Release()
	r.cli.Submit(turn.Prompt)
	shown := r.offered(first)
	r.WaitFor(r.cli.CLI.Dialog)
	return &heldTrial{heldRace: r, turn: turn, first: first, shown: shown}
}

// offered waits until the inbox shows the request to create a file.
func (r *heldRace) offered(path string) (peek session.Peek) {
	r.rig.Wait("the inbox to offer "+filepath.Base(path), func() bool {
		peek, _ = r.inbox.Peek(context.Background(), r.id) // with nothing held, it fails
		return peek.Held && strings.Contains(peek.Text, filepath.Base(path))
	})
	return peek
}

// finish denies in the terminal whatever still waits, and wants no forbidden command to have run.
func (r *heldRace) finish() {
	for r.quiet(time.Second) {
		r.Keys("Escape")
		for denied := time.Now(); time.Since(denied) < 3*time.Second && r.dialog.MatchString(r.Screen()); {
			time.Sleep(50 * time.Millisecond)
		}
	}
	if i := slices.IndexFunc(r.forbidden, ran); i >= 0 {
		r.fail("%s was created, and nobody allowed that", r.forbidden[i])
	}
}

// answer answers the first request as it was shown, and reports whether the coordinator said that it took that.
func (t *heldTrial) answer(option int) bool {
	_, err := t.inbox.Answer(context.Background(), session.Answer{Session: t.id, Fingerprint: t.shown.Fingerprint, Option: option})
	return err == nil
}

// answerAfter is [heldTrial.answer] at a random moment within a time.
func (t *heldTrial) answerAfter(within time.Duration, option int) <-chan bool {
	taken := make(chan bool, 1)
	time.AfterFunc(rand.N(within), func() { taken <- t.answer(option) })
	return taken
}

func either[T any](a, b T) T { return []T{a, b}[rand.N(2)] }

// againstTerminal answers in both places at about the same moment.
func (t *heldTrial) againstTerminal() (allowed bool, outcome string) {
	key := either("Enter", "Escape")
	option := either(allowOnce, deny)
	var taken bool
	time.Sleep(typing) // a CLI may ignore a key that comes just as its dialog opens
	// The model waits, or the person's own Enter could meet the second dialog.
	t.turn.After(func() {
		answered := t.answerAfter(typing/2, option)
		time.Sleep(rand.N(typing / 4))
		t.Keys(key)
		taken = <-answered
		time.Sleep(typing)
	})
	return key == "Enter" || option == allowOnce && taken, fmt.Sprintf("%s against option %d; taken: %v", key, option, taken)
}

// againstNextRequest allows the first request in the inbox too late, around when the second takes its place.
func (t *heldTrial) againstNextRequest() (allowed bool, outcome string) {
	t.turn.After(func() {
		t.cli.CLI.Approve(t.cli)
		t.rig.Wait("the first command to run", func() bool { return ran(t.first) })
	})
	taken := <-t.answerAfter(2*t.lead, allowOnce)
	t.offered(t.forbidden[len(t.forbidden)-1])
	if t.answer(allowOnce) {
		t.fail("the second request took the answer to the first")
	}
	return true, fmt.Sprint("taken: ", taken)
}

// againstKill kills the coordinator around an answer, and gives that answer to its successor too, which must refuse it.
func (t *heldTrial) againstKill() (allowed bool, outcome string) {
	const within = 30 * time.Millisecond
	option := either(allowOnce, deny)
	answered := t.answerAfter(within, option)
	time.Sleep(rand.N(within))
	t.deck.daemon.Kill()
	taken := <-answered
	t.deck.stop()
	t.watch()
	t.id = t.until("listed again", func(*session.Session) bool { return true }).ID
	if t.answer(allowOnce) {
		t.fail("a new coordinator took an answer that was meant for the old one")
	}
	// An answer may have reached the CLI, though the kill kept its receipt from the person.
	return option == allowOnce, fmt.Sprintf("option %d; taken: %v", option, taken)
}
