//go:build conformance

package conformance

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// A setup is a way in which people have their terminal or their CLI. Each gets a rig of its own.
type setup struct {
	name    string
	options providertest.Options
	setting providertest.Setting
	// needs is a program without which the setup is skipped.
	needs string
	play  func(d *desk, cli *providertest.Agent)
}

var setups = []setup{
	{name: "light-and-narrow", options: providertest.Options{Display: providertest.Light}, play: func(d *desk, cli *providertest.Agent) {
		cli.Resize(40, 24)
		everyControl(d, cli)
	}},
	{name: "detached", options: providertest.Options{Display: providertest.Detached}, play: everyControl},
	{name: "vim-mode", setting: providertest.VimMode, play: everyControl},
	{name: "rebound-keys", setting: providertest.ReboundKeys, play: everyControl},
	{name: "status-line", setting: providertest.StatusLine, play: everyControl},
	{name: "wrapper", needs: "script", options: providertest.Options{Inside: "script -qc %s /dev/null"}, play: everyControl},
	{name: "editor", needs: "vim", options: providertest.Options{Width: 200, Inside: "vim --clean -c 'vertical botright terminal '%s"}, play: inEditor},
	{name: "menu", play: ownMenu},
}

func TestSetups(t *testing.T) {
	// A CLI's own channel would go around the screen and the keys.
	typedInto := slices.DeleteFunc(providertest.CLIs(), func(cli *providertest.CLI) bool { return cli.Integrated || cli.Outlives })
	onEach(t, typedInto, func(t *testing.T, program string, cli *providertest.CLI) {
		for _, su := range setups {
			t.Run(su.name, func(t *testing.T) {
				if _, err := exec.LookPath(su.needs); su.needs != "" && err != nil {
					t.Fatalf("%v; make conformance installs it", err)
				}
				s := &stage{cli: cli, rig: newRig(t, program), scenario: su.name}
				if su.setting != "" && !s.rig.Change(cli, su.setting) {
					t.Skip("it has no such setting")
				}
				running := s.rig.Start(cli, su.options)
				d := s.sitAt(running.Terminal)
				su.play(d, running)
				d.checkPrivacy()
			})
		}
	})
}

// everyControl takes an agent through its states with AgentDeck's controls alone.
func everyControl(d *desk, cli *providertest.Agent) {
	first := cli.Turn(mockmodel.Say).Prompt
	d.delivers(first, first)

	slow := cli.Turn(mockmodel.Slow)
	d.says("Sent", "queue", slow.Prompt)
	d.rig.Wait("the turn to be held", slow.Held)
	d.is(session.Running)
	time.Sleep(dwell) // so that the CLI has taken in the start of the reply
	d.says("Interrupted", "interrupt")
	d.is(session.Idle)
	gesture(cli, cli.CLI.TakeBackPrompt)
	slow.Release()
	d.delivers(steps(12), steps(12))

	guarded := cli.Turn(mockmodel.Bash)
	d.says("Sent", "queue", guarded.Prompt)
	d.is(session.NeedsApproval)
	d.refuses("waits for your answer", "continue")
	d.unapproved(guarded)
}

// inEditor wants the states of an agent in a split, and no control that types.
func inEditor(d *desk, cli *providertest.Agent) {
	d.until("able to do nothing by keys", func(x *session.Session) bool { return fmt.Sprint(x.Can) == "[focus close]" })
	d.refuses("inside another program", "continue")
	cli.Prompt(mockmodel.Bash)
	d.is(session.NeedsApproval)
	cli.CLI.Approve(cli)
	d.is(session.Done)
}

// ownMenu wants no wait from a menu that the person opens.
func ownMenu(d *desk, cli *providertest.Agent) {
	for i, open := range cli.CLI.Habits().Menus {
		open(cli)
		time.Sleep(4 * dwell)
		for _, st := range d.deck.take() {
			if len(st.Alerts) > 0 {
				d.fail("menu %d raised %+v", i+1, st.Alerts)
			}
		}
		cli.Keys("Escape")
		time.Sleep(2 * dwell)
	}
}
