//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

const allow, refuse = `Yes, proceed|Yes|Allow once|Allow|Approve once|Approve`, "No|Reject|Deny"

// picks are played in the real inbox. Each gets an agent at rest, and leaves one.
var picks = []control{
	{"approve", func(d *desk, cli *providertest.Agent) {
		turn := cli.Prompt(mockmodel.Bash)
		cli.WaitFor(cli.CLI.Dialog) // a CLI's first turn can be slow to start
		d.is(session.NeedsApproval)
		d.pick(filepath.Base(turn.Proof), allow)
		d.is(session.Done)
		if _, err := os.Stat(turn.Proof); err != nil {
			d.fail("the command did not run: %v", err)
		}
	}},
	{"question", func(d *desk, cli *providertest.Agent) {
		gesture(cli, cli.CLI.BeforeAsk)
		cli.Prompt(mockmodel.Ask)
		d.is(session.NeedsInput)
		told := d.rig.Model.Expect(cli.CLI.AnsweredBlue)
		d.pick("Which "+mockmodel.Marker, "Blue")
		if cli.CLI.ReviewsAnswers {
			d.pick("Review your answer", "Submit")
		}
		d.is(session.Done)
		d.rig.Wait("the CLI to show Blue alone as the answer", func() bool {
			if cli.CLI.AnsweredBlue != "" {
				return told()
			}
			screen := cli.Screen()
			return strings.Contains(screen, "Blue") && !strings.Contains(screen, "Red")
		})
		gesture(cli, cli.CLI.AfterAsk)
	}},
	{"swap-and-deny", func(d *desk, cli *providertest.Agent) {
		// One turn asks twice, since the swap must be over before the inbox gives up on the coordinator.
		const first, second = mockmodel.Marker + "-first", mockmodel.Marker + "-second"
		turn := d.rig.Model.Script(cli.CLI.Tools.Guarded("touch "+first), cli.CLI.Tools.Guarded("touch "+second))
		turn.Release()
		cli.Submit(turn.Prompt)
		d.is(session.NeedsApproval)
		in := d.openInbox()
		defer in.Close()
		in.pickTooLate(in.key(first, allow), func() {
			cli.CLI.Approve(cli)
			cli.WaitFor(`(?s)touch ` + second + `.*` + cli.CLI.Dialog)
		})
		d.is(session.NeedsApproval)
		d.pick(second, refuse)
		d.until("at rest", func(x *session.Session) bool { return session.AtRest.Has(x.State) })
		if ran(filepath.Join(cli.Dir, second)) {
			d.fail("the second command was approved")
		}
	}},
	{"ask-human", func(d *desk, cli *providertest.Agent) {
		tools := cli.CLI.Tools
		tools.Guarded = func(string) mockmodel.Call {
			return cli.CLI.Tools.Guarded("touch asked && " + d.rig.Program + " ask-human Which Red Blue")
		}
		cli.Submit(d.rig.Model.Turn(mockmodel.Bash, tools, cli.Dir).Prompt)
		d.is(session.NeedsApproval)
		d.pick("touch asked", allow)
		d.until("asking", func(x *session.Session) bool { return x.Asks })
		cli.CLI.Interrupt(cli)
		d.is(session.Idle)
	}},
}

// pick answers the dialog that shows a text, in an inbox of its own.
func (d *desk) pick(text, label string) {
	in := d.openInbox()
	defer in.Close()
	in.Keys(in.key(text, label))
	in.WaitFor("answered “(" + label + ")")
}

func TestAnswers(t *testing.T) {
	onEach(t, withRelayed(plainCLIs()), func(t *testing.T, program string, cli *providertest.CLI) {
		owner := &sharedTB{TB: t}
		defer owner.end()
		s := &stage{cli: cli, rig: apptest.New(owner, program)}
		s.rig.Write(configFile, []byte(answersOn))
		running := s.rig.Start(cli, providertest.Options{})
		d := s.sitAt(running.Terminal)
		for _, c := range picks {
			if cli.Except[c.name] != "" {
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
