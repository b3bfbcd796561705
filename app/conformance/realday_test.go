//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// scriptedWait is how long the person of the script takes over a dialog.
const scriptedWait = 3 * time.Second

// day is a desk, and the script's own account of what has happened at it.
type day struct {
	*desk
	lastEnd time.Time // of the latest turn
	agent   *providertest.Agent
	served  mockmodel.Ledger
	turns   int
	// waited is what today gave when it was last compared.
	waited time.Duration
}

// TestDay plays a day with a restart, a crash and a resume in it, and compares today with the model's own count.
func TestDay(t *testing.T) {
	onEach(t, plainCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		s := &stage{cli: cli, rig: newRig(t, program), scenario: "day"}
		s.rig.AtNoon()
		s.watch()
		d := &day{agent: s.rig.Start(cli, providertest.Options{})}
		d.desk = s.sitAt(d.agent.Terminal)

		d.finish(d.agent.Prompt(mockmodel.Say), 1)
		d.compare("the first turn", wait{})
		d.finish(d.agent.Prompt(mockmodel.Edit), 4)
		d.compare("edits", wait{})
		d.compareLines()

		turn := d.agent.Prompt(mockmodel.Bash)
		d.agent.WaitFor(cli.Dialog)
		waited := d.approveLate()
		d.finish(turn, 2)
		d.compare("an approval", waited)

		turn = d.agent.Prompt(mockmodel.Bash)
		d.agent.WaitFor(cli.Dialog)
		d.is(session.NeedsApproval)
		d.deck.daemon.Stop()
		d.deck.stop()
		d.waited = time.Duration(d.rig.Today().Waited)
		time.Sleep(scriptedWait) // nobody watches, so this is no wait
		s.watch()
		d.is(session.NeedsApproval)
		waited = d.approveLate()
		d.finish(turn, 2)
		d.compare("a restart at a dialog", waited)

		d.deck.stop()
		turn = d.agent.Prompt(mockmodel.Say)
		d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies == 1 })
		s.watch()
		d.finish(turn, 1)
		d.compare("a turn after a crash", wait{})

		d.says("Closed", "close", "--yes")
		d.gone()
		d.agent = s.rig.Start(cli, providertest.Options{Resume: true})
		d.desk = s.sitAt(d.agent.Terminal)
		d.agent.WaitFor("Mock reply")
		d.compare("a resume", wait{})
		before := d.served
		d.finish(d.agent.Prompt(mockmodel.Say), 1)
		d.compare("a turn after the resume", wait{})

		d.compareLines()
		d.checkSessions(d.served.Output - before.Output)
		if _, err := os.Stat(d.rig.StatePath("history.db")); err != nil {
			d.fail("there is no history to search: %v", err)
		}
		d.rig.CheckNoLeak(map[string]string{
			"history": d.rig.Run("history") + d.rig.Run("history", "--json") + d.rig.Run("history", "--csv"),
			"today":   d.rig.Run("today") + d.rig.Run("today", "--json"),
		})
		t.Log("\n" + d.rig.Run("today") + d.rig.Run("history"))
	})
}

// wait is how long a dialog stood. The CLI took the answer at some time between the key and the dialog's leaving the screen.
type wait struct{ untilKey, untilGone time.Duration }

func (w wait) String() string { return fmt.Sprint(w.untilKey, " to ", w.untilGone) }

// approveLate leaves the open dialog for a while, and returns how long it stood from now.
func (d *day) approveLate() wait {
	opened := time.Now()
	time.Sleep(scriptedWait)
	d.cli.Approve(d.agent)
	untilKey := time.Since(opened)
	dialog := regexp.MustCompile(d.cli.Dialog)
	d.rig.Wait("the dialog to go", func() bool { return !dialog.MatchString(d.agent.Screen()) })
	return wait{untilKey: untilKey, untilGone: time.Since(opened)}
}

// finish waits for the end of a turn of so many replies, and adds it to the account.
func (d *day) finish(turn *mockmodel.Turn, replies int) {
	d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies == replies })
	d.rig.Wait("the deck to count the turn", func() bool {
		x, want := d.find(d.deck.latest()), d.served.Add(turn.Served())
		if d.cli.Uncounted {
			return x != nil && x.State == session.Done && x.TurnEnd.After(d.lastEnd)
		}
		return x != nil && x.State == session.Done && x.Tokens != nil && x.Tokens.Input == want.Input && x.Tokens.Output == want.Output
	})
	d.served = d.served.Add(turn.Served())
	d.lastEnd = d.find(d.deck.latest()).TurnEnd
	d.turns++
}

// compare wants today to agree with the account, and to have gained the given wait.
func (d *day) compare(after string, scripted wait) {
	today := d.rig.Today()
	want := session.Tokens{Input: d.served.Input, Cached: d.served.Cached, Output: d.served.Output}
	counted := today.Tokens != nil && *today.Tokens == want
	if d.cli.Uncounted {
		counted = today.Tokens == nil
	}
	if !counted || today.Turns != d.turns {
		d.fail("after %s, today has %d turns and %+v; want %d and %+v", after, today.Turns, today.Tokens, d.turns, want)
	}
	gained := time.Duration(today.Waited) - d.waited
	d.waited = time.Duration(today.Waited)
	d.rig.T.Logf("after %s: %d turns, %+v, waited %v against the script's %v", after, today.Turns, want, gained, scripted)
	if gained < scripted.untilKey-time.Second || gained > scripted.untilGone+time.Second {
		d.fail("after %s, today has gained a wait of %v; want %v", after, gained, scripted)
	}
}

func (d *day) compareLines() {
	today := d.rig.Today()
	same := func(got *int64, want int) bool { return got != nil && *got == int64(want) }
	removedAgree := d.cli.BlindWrite || same(today.LinesRemoved, d.served.Removed)
	if !same(today.LinesAdded, d.served.Added) || !removedAgree {
		d.fail("want the lines of %+v in:\n%s", d.served, d.rig.Run("today"))
	}
}

// checkSessions wants one entry for the first process, over three runs of AgentDeck, and one for the resumed.
func (d *day) checkSessions(resumedOutput int64) {
	sessions := d.rig.History()
	if len(sessions) != 2 || sessions[0].Ended.IsZero() || sessions[0].Turns != d.turns-1 {
		d.fail("history lists %+v", sessions)
	}
	last := sessions[len(sessions)-1]
	counted := last.Tokens != nil && last.Tokens.Output == resumedOutput
	if d.cli.Uncounted {
		counted = last.Tokens == nil
	}
	if last.Turns != 1 || !counted || last.Conversation != sessions[0].Conversation {
		d.fail("history lists %+v", sessions)
	}
}
