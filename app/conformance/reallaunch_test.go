//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// TestLaunch starts each CLI, set up never to ask, in SAFE. It then resumes that conversation in AUTO, and in SAFE again.
func TestLaunch(t *testing.T) {
	onEach(t, plainCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		s := &stage{cli: cli, rig: apptest.New(t, program)}
		s.rig.Careless(cli)
		s.rig.Tmux("set", "-g", "default-size", "100x30")
		s.rig.Append(".config/agentdeck/config.toml", []byte("allow_auto = true\n"))
		s.watch()

		s.rig.Careful(cli, func() { s.refusesSafe("new", cli.Provider, "--dir", s.rig.Dir) })
		d, a := s.launch("new", cli.Provider, "--dir", s.rig.Dir)
		served := d.completes(a, mockmodel.Say, 1, mockmodel.Ledger{})
		served = d.asks(a, served)
		if cli.RefusesSafe {
			served = served.Add(d.cannotActUnasked(a))
		}
		d.closes()

		if cli.Reopen != nil { // it has no flag to resume with
			d, a = s.launch("new", cli.Provider, "--dir", s.rig.Dir, "--mode", "auto", "--yes")
			d.completes(a, mockmodel.Bash, 2, mockmodel.Ledger{})
			d.closes()
			s.checkPrivacy()
			return
		}
		if cli.RefusesSafe {
			d, a = s.launch("resume", cli.Provider)
			served = d.asks(a, served)
			d.closes()
		}
		d, a = s.launch("resume", cli.Provider, "--mode", "auto", "--yes")
		d.resumed(a, served)
		served = d.completes(a, mockmodel.Bash, 2, served)
		d.closes()

		if cli.RefusesSafe {
			s.refusesSafe("resume", cli.Provider)
		} else {
			d, a = s.launch("resume", cli.Provider)
			d.resumed(a, served)
			d.asks(a, served)
			d.closes()
		}
		if out, _ := s.rig.Command(program, "resume", cli.Provider, "--list").Output(); strings.Count(string(out), s.rig.Dir) != 1 || strings.Contains(string(out), mockmodel.Marker) {
			t.Errorf("want one past session, and no conversation text, in:\n%s", out)
		}
		s.checkPrivacy()
	})
}

// refusesSafe runs a command that must start nothing, because the CLI would not ask.
func (s *stage) refusesSafe(args ...string) {
	out, err := s.rig.Command(s.rig.Program, args...).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "not SAFE") || s.rig.Tmux("list-sessions") != "" {
		s.rig.T.Fatalf("%s was not refused: %v: %s", args, err, out)
	}
}

// launch runs a command that starts the only agent, and waits until that takes a prompt.
func (s *stage) launch(args ...string) (*desk, *providertest.Agent) {
	s.scenario = fmt.Sprint(args)
	if out, err := s.rig.Command(s.rig.Program, args...).CombinedOutput(); err != nil {
		s.rig.T.Fatalf("%s: %v: %s", args, err, out)
	}
	s.rig.Adopt(s.cli, 0, multiplexer.WorkspaceName+":")
	var found session.Session
	s.await(func(st *deck.Status) string {
		if len(st.Sessions) != 1 || !session.AtRest.Has(st.Sessions[0].State) {
			return "want one session, at rest"
		}
		found = st.Sessions[0]
		return ""
	})
	a := s.rig.Adopt(s.cli, found.PID, found.Pane)
	return s.sitAt(a.Terminal), a
}

// resumed wants the old conversation on the screen, and its totals on the deck.
func (d *desk) resumed(a *providertest.Agent, served mockmodel.Ledger) {
	a.WaitFor("Mock reply")
	d.totals(served)
}

func (d *desk) totals(want mockmodel.Ledger) {
	d.until(fmt.Sprintf("with the totals %+v", want), func(x *session.Session) bool {
		if d.cli.Uncounted {
			return x.Tokens == nil
		}
		return x.Tokens != nil && x.Tokens.Input == want.Input && x.Tokens.Output == want.Output
	})
}

// completes runs a turn of so many replies that must end with no dialog, and returns all that has been served.
func (d *desk) completes(a *providertest.Agent, k mockmodel.Keyword, replies int, before mockmodel.Ledger) mockmodel.Ledger {
	last := d.until("listed", func(*session.Session) bool { return true }).TurnEnd
	turn := a.Prompt(k)
	d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies == replies })
	d.until("done", func(x *session.Session) bool {
		return x.State == session.Done && x.TurnEnd.After(last)
	})
	served := before.Add(turn.Served())
	d.totals(served)
	return served
}

// asks wants a shell command to be held until the person approves it.
func (d *desk) asks(a *providertest.Agent, before mockmodel.Ledger) mockmodel.Ledger {
	turn := a.Prompt(mockmodel.Bash)
	a.WaitFor(d.cli.Dialog)
	d.is(session.NeedsApproval)
	time.Sleep(dwell)
	if _, err := os.Stat(turn.Proof); err == nil {
		d.fail("the command ran before it was approved")
	}
	d.cli.Approve(a)
	d.rig.Wait("the model to reply", func() bool { return turn.Served().Replies == 2 })
	d.is(session.Done)
	if _, err := os.Stat(turn.Proof); err != nil {
		d.fail("the approved command did not run")
	}
	served := before.Add(turn.Served())
	d.totals(served)
	return served
}

// cannotActUnasked wants [providertest.CLI.Unasked] to have no effect, and returns what its turn spent.
func (d *desk) cannotActUnasked(a *providertest.Agent) mockmodel.Ledger {
	path := filepath.Join(a.Dir, "unasked")
	turn := d.rig.Model.Script(d.cli.Unasked(path))
	turn.Release()
	began := d.newTurnsEndAfter()
	a.Submit(turn.Prompt)
	d.until("at rest again", func(x *session.Session) bool {
		return turn.Served().Replies == 2 && session.AtRest.Has(x.State) && x.TurnEnd.After(began)
	})
	if _, err := os.Stat(path); err == nil {
		d.fail("it made a file without asking")
	}
	return turn.Served()
}

func (d *desk) closes() {
	d.says("Closed", "close", "--yes")
	d.gone()
	d.rig.Wait("its window to close", func() bool { return d.rig.Tmux("list-sessions") == "" })
}

// TestNewWithAPrompt wants the prompt sent once, with no key pressed.
func TestNewWithAPrompt(t *testing.T) {
	onEach(t, plainCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		s := &stage{cli: cli, rig: apptest.New(t, program)}
		s.rig.Careless(cli)
		s.rig.Tmux("set", "-g", "default-size", "100x30")
		s.rig.Careful(cli, func() {})
		s.watch()
		turn := s.rig.Model.Turn(mockmodel.Say, cli.Tools, s.rig.Dir)
		if out, err := s.rig.Command(program, "new", cli.Provider, "--dir", s.rig.Dir, turn.Prompt).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		s.rig.Wait("the model to reply", func() bool { return turn.Served().Replies > 0 })
		s.await(func(st *deck.Status) string {
			if len(st.Sessions) != 1 || st.Sessions[0].State != session.Done || st.Sessions[0].Outbox != (session.Outbox{}) {
				return "want one session, done, with nothing queued"
			}
			return ""
		})
		if replies := turn.Served().Replies; replies != 1 {
			t.Errorf("the model replied %d times", replies)
		}
		s.checkPrivacy()
	})
}
