//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
	"agentdeck/ui/answer"
)

// holdingCLIs are those that can hand their approvals to the inbox.
func holdingCLIs() []*providertest.CLI {
	names := []string{"claude", "codex", "opencode", "opencode-2", "pi", "omp"}
	return slices.DeleteFunc(providertest.CLIs(), func(cli *providertest.CLI) bool { return !slices.Contains(names, cli.Name) })
}

// newHoldingStage turns inbox.hold on as a person would.
func newHoldingStage(t testing.TB, program string, cli *providertest.CLI) *stage {
	s := &stage{cli: cli, rig: newRig(t, program), plain: true}
	s.rig.HideTmux()
	s.rig.Version(cli) // which puts its commands on the PATH
	cli.Configure(s.rig.Rig, providertest.Options{Dir: s.rig.Dir})
	s.watch()
	s.rig.Write(configFile, fmt.Appendf(nil, "inbox.hold = [%q]\n", cli.Provider))
	s.rig.Wait("the setting to wait", func() bool { return strings.Contains(s.rig.Run("status"), "config apply: inbox.hold") })
	s.rig.Run("config", "apply", "--yes")
	return s
}

// newHoldingDesk starts the CLI in a terminal that AgentDeck cannot read or type into.
func newHoldingDesk(t testing.TB, program string, cli *providertest.CLI) (*desk, *providertest.Agent) {
	s := newHoldingStage(t, program, cli)
	running := s.rig.Start(cli, providertest.Options{Inside: providertest.WithoutTmux + "sh %s"})
	first := running.Prompt(mockmodel.Say) // some CLIs write no file before their first prompt, and are slow to start on it
	s.rig.Wait("the first reply", func() bool { return first.Served().Replies > 0 })
	s.await(func(st *deck.Status) string {
		if len(st.Sessions) != 1 || st.Sessions[0].State != session.Done {
			return "want one session, done"
		}
		return ""
	})
	return s.sitAt(running.Terminal), running
}

func (d *desk) awaitHeld() {
	d.until("held", func(x *session.Session) bool { return x.Held })
}

func (d *desk) rests() {
	d.until("at rest", func(x *session.Session) bool { return session.AtRest.Has(x.State) && !x.Held })
}

func ran(proof string) bool {
	_, err := os.Stat(proof)
	return err == nil
}

// readHeld opens the inbox on the held request that has a text, and waits until it takes an answer.
func (d *desk) readHeld(text string) *inbox {
	d.awaitHeld()
	in := d.openInbox()
	in.WaitFor(regexp.QuoteMeta(text))
	d.rig.Wait("all of the request to be seen", func() bool {
		screen := in.Screen()
		if strings.Contains(screen, "more to answer") {
			in.Keys("PageDown")
		}
		return answerHint.MatchString(screen)
	})
	d.checkPrivacy()
	return in
}

func (d *desk) answerHeld(text, key, label string) {
	in := d.readHeld(text)
	defer in.Close()
	in.Keys(key)
	in.WaitFor("answered “" + label + "”")
}

func touchOf(turn *mockmodel.Turn) string { return "touch " + filepath.Base(turn.Proof) }

// heldCases each get an agent at rest, and leave one. The rule that the last adds would spoil the others.
var heldCases = []control{
	{"once", func(d *desk, cli *providertest.Agent) {
		turn := cli.Prompt(mockmodel.Bash)
		cli.WaitFor(cli.CLI.Dialog)
		d.answerHeld(touchOf(turn), "1", "Allow once")
		d.rig.Wait("the command to run", func() bool { return ran(turn.Proof) })
		d.is(session.Done)

		d.rig.Must(os.Remove(turn.Proof))
		repeat(d, cli, turn)
		d.answerHeld(touchOf(turn), "3", "Deny")
		d.rests()
		d.unapproved(turn)
	}},
	{"terminal-first", func(d *desk, cli *providertest.Agent) {
		turn := cli.Prompt(mockmodel.SlowBash)
		in := d.readHeld(touchOf(turn))
		defer in.Close()
		cli.CLI.Approve(cli)
		d.until("running, with nothing held", func(x *session.Session) bool { return x.State == session.Running && !x.Held })
		in.WaitFor("Nothing waits")
		turn.Release()
		d.is(session.Done)
	}},
	{"subagent", func(d *desk, cli *providertest.Agent) {
		child := cli.Turn(mockmodel.Bash)
		parent := d.rig.Model.Script(cli.CLI.Tools.Subagent(child.Prompt)...)
		parent.Release()
		cli.Submit(parent.Prompt)
		cli.WaitFor(cli.CLI.Dialog)
		if cli.CLI.Provider == "opencode" {
			d.answerHeld(touchOf(child), "1", "Allow once")
		} else { // the others leave it to the terminal
			d.is(session.NeedsApproval)
			time.Sleep(dwell)
			d.until("with nothing held", func(x *session.Session) bool { return !x.Held })
			cli.CLI.Approve(cli)
		}
		d.rig.Wait("the command to run", func() bool { return ran(child.Proof) })
		d.is(session.Done)
	}},
	{"patch", func(d *desk, cli *providertest.Agent) {
		path := filepath.Join(d.rig.Dir, ".codex", "notes.txt") // which its sandbox protects
		turn := d.rig.Model.Script(cli.CLI.Tools.Create(path, mockmodel.Marker+" patched\n"))
		turn.Release()
		cli.Submit(turn.Prompt)
		d.answerHeld(mockmodel.Marker+" patched", "1", "Allow once")
		d.rig.Wait("the file", func() bool { return ran(path) })
		d.is(session.Done)
	}},
	{"always", func(d *desk, cli *providertest.Agent) {
		turn := cli.Prompt(mockmodel.Bash)
		in := d.readHeld(touchOf(turn))
		defer in.Close()
		in.Keys("2")
		in.WaitFor("(?s)adds this rule:.*add the rule")
		in.Keys("2")
		in.WaitFor("must be confirmed")
		time.Sleep(dwell)
		d.unapproved(turn)
		in.Keys(answer.ConfirmKey)
		d.rig.Wait("the command to run", func() bool { return ran(turn.Proof) })
		d.is(session.Done)

		d.rig.Must(os.Remove(turn.Proof))
		repeat(d, cli, turn)
		d.rig.Wait("the same command to run unasked", func() bool { return ran(turn.Proof) })
		d.rests()
	}},
}

// repeat has the model ask for a turn's command again.
func repeat(d *desk, cli *providertest.Agent, turn *mockmodel.Turn) {
	again := d.rig.Model.Script(cli.CLI.Tools.Guarded(touchOf(turn)))
	again.Release()
	cli.Submit(again.Prompt)
}

// holdsCase reports whether one of the [heldCases] can happen with a CLI.
func holdsCase(cli *providertest.CLI, name string) bool {
	switch {
	case name == "patch": // only Codex's request names a patch, and does not hold it
		return cli.Provider == "codex"
	case name == "subagent" && cli.Provider == "omp": // its subagents never ask
		return false
	}
	return cli.Except[name] == ""
}

func TestHeld(t *testing.T) {
	onEach(t, holdingCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		owner := &sharedTB{TB: t}
		defer owner.end()
		d, running := newHoldingDesk(owner, program, cli)
		for _, c := range heldCases {
			if !holdsCase(cli, c.name) {
				continue
			}
			ok := t.Run(c.name, func(t *testing.T) {
				owner.TB, d.scenario = t, c.name
				c.play(d, running)
				d.checkPrivacy()
			})
			if owner.TB = t; !ok {
				break
			}
		}
	})
}

// TestHeldInEditor wants the inbox and the editor each to be able to answer.
func TestHeldInEditor(t *testing.T) {
	onEach(t, []*providertest.CLI{providertest.Claude()}, func(t *testing.T, program string, cli *providertest.CLI) {
		s := newHoldingStage(t, program, cli)
		editor := s.rig.StartClaudeApp("CLAUDE_CODE_ENTRYPOINT=claude-vscode")
		d := s.sitAt(providertest.Terminal{PID: editor.PID})

		turn := editor.Prompt(mockmodel.Bash)
		d.awaitHeld()
		editor.Approve()
		d.rig.Wait("the editor to allow the command", func() bool { return ran(turn.Proof) })
		d.rests()

		turn = editor.Prompt(mockmodel.Bash)
		d.answerHeld(touchOf(turn), "1", "Allow once")
		d.rig.Wait("the inbox to allow the command", func() bool { return ran(turn.Proof) })
		d.rests()
	})
}
