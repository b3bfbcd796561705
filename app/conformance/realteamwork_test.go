//go:build conformance

package conformance

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// teamwork has the scenarios that only some CLIs play, by their names.
var teamwork = map[string]map[string]func(*desk, *providertest.Agent){
	"claude": {
		"agents":   askEachOther,
		"delegate": func(d *desk, cli *providertest.Agent) { delegate(d, cli, mcpPrefix, func() {}) },
	},
	"pi-extension": {"delegate": delegateFromPi},
}

const mcpPrefix = "mcp__agentdeck__"

func TestTeamwork(t *testing.T) {
	onEach(t, providertest.CLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		run := func(name string, play func(*desk, *providertest.Agent)) {
			t.Run(name, func(t *testing.T) {
				s := &stage{cli: cli, rig: apptest.New(t, program), scenario: name}
				s.rig.Write(".config/agentdeck/config.toml", []byte("grants.default = ['write', 'delegate']\ndelegate.default = '"+cli.Provider+"'\n"))
				running := s.rig.Start(equipped(s), providertest.Options{})
				play(s.sitAt(running.Terminal), running)
			})
		}
		run("ask", askAsThePerson)
		for name, play := range teamwork[cli.Name] {
			run(name, play)
		}
	})
}

// equipped returns the stage's CLI with AgentDeck's tools, set up as the manual says.
func equipped(s *stage) *providertest.CLI {
	cli := *s.cli
	cli.Configure = func(r *providertest.Rig, o providertest.Options) (env, args []string) {
		env, args = s.cli.Configure(r, o)
		r.Login(env...) // an agent's task gets none of that agent's variables
		if cli.Integrated {
			s.run("integration", "install", cli.Provider, "--yes")
		}
		if cli.Name == "claude" {
			servers := mockmodel.JSON(`{"mcpServers":{"agentdeck":{"command":%s,"args":["mcp"]}}}`, s.rig.Program)
			args = append(args, "mcp__agentdeck", "--mcp-config", string(servers)) // the first joins the allowed tools
		}
		return env, args
	}
	return &cli
}

// asking starts an ask by the person. It can be ended, or waited for.
func (d *desk) asking(text string) (stop func(), printed func() string) {
	var out bytes.Buffer
	cmd := d.rig.Command(d.rig.Program, "ask-agent", d.id, text, "--timeout", "3m")
	cmd.Stdout, cmd.Stderr = &out, &out
	return d.rig.Background(cmd), func() string {
		_ = cmd.Wait() // what it printed tells
		return out.String()
	}
}

func askAsThePerson(d *desk, cli *providertest.Agent) {
	const answer = "It is 4711.\n\n  修复 \"done\""
	answered := func(printed func() string, want string) {
		if got := printed(); !strings.HasPrefix(got, want) {
			d.fail("ask-agent printed %q, want %q", got, want)
		}
	}
	_, printed := d.asking(cli.Turn(mockmodel.Say).Closing("First.").Prompt)
	answered(printed, "First.\n")

	// Of two that wait for a turn, one is cancelled. The other's own turn has a tool, and a prompt follows it at once.
	busy, dropped, kept := d.hold(cli, mockmodel.Slow), cli.Turn(mockmodel.Say), cli.Turn(mockmodel.Tool).Closing(answer)
	stop, _ := d.asking(dropped.Prompt)
	_, printed = d.asking(kept.Prompt)
	time.Sleep(dwell)
	stop()
	busy.Release()
	d.rig.Wait("the question's turn", kept.Held)
	next := cli.Turn(mockmodel.Bash)
	d.says("QUEUED", "queue", next.Prompt)
	kept.Release()
	answered(printed, answer+"\n")

	d.is(session.NeedsApproval)
	d.refuses("agent_blocked", "ask-agent", dropped.Prompt)
	d.unapproved(next)
	cli.CLI.Approve(cli)
	d.is(session.Done)
	_, printed = d.asking(cli.Turn(mockmodel.Fail).Prompt)
	answered(printed, "agentdeck: no_answer: the turn failed")
	d.heard(dropped.Prompt, 0)
	d.checkPrivacy()
}

// calls has the agent call a tool, and wants its model to be told some words. The turn is then held.
func (d *desk) calls(tool string, args []byte, words ...string) *mockmodel.Turn {
	var expected []func() bool
	for _, text := range words {
		expected = append(expected, d.rig.Model.Expect(text))
	}
	turn := d.rig.Model.Script(mockmodel.Call{Name: tool, Args: args})
	d.says("Sent", "queue", turn.Prompt)
	d.rig.Wait("the result of "+tool, turn.Held)
	if i := slices.IndexFunc(expected, func(seen func() bool) bool { return !seen() }); i >= 0 {
		d.fail("the result of %s lacks %q", tool, words[i])
	}
	return turn
}

// finish lets a held turn end.
func (d *desk) finish(turn *mockmodel.Turn) {
	d.is(session.Running)
	turn.Release()
	d.is(session.Done)
}

func askEachOther(d *desk, cli *providertest.Agent) {
	other := d.rig.Start(cli.CLI, providertest.Options{})
	target := d.sitAt(other.Terminal)
	ask := func(turn *mockmodel.Turn) []byte {
		return mockmodel.JSON(`{"to":%s,"question":%s}`, target.id, turn.Prompt)
	}
	d.finish(d.calls(mcpPrefix+"ask_agent", ask(other.Turn(mockmodel.Say).Closing("Port 4711.")),
		"the answer of the agent "+target.id, `\nPort 4711.\n`))

	d.finish(d.calls(mcpPrefix+"mail_send", mockmodel.JSON(`{"to":%s,"text":"thank you"}`, target.id), "Delivered"))
	target.finish(target.calls(mcpPrefix+"mail_read", []byte("{}"), "mail from the agent "+d.id, `\nthank you\n`))

	blocked, refused := other.Prompt(mockmodel.Bash), other.Turn(mockmodel.Say)
	target.is(session.NeedsApproval)
	d.finish(d.calls(mcpPrefix+"ask_agent", ask(refused), "agent_blocked: "+target.id))
	target.unapproved(blocked)
	other.CLI.Approve(other)
	target.is(session.Done)
	target.heard(blocked.Prompt, 1)
	target.heard(refused.Prompt, 0)
}

// delegate has an agent start two tasks with its own CLI, read one's result, and stop the other.
func delegate(d *desk, cli *providertest.Agent, prefix string, whileItRuns func(), work ...mockmodel.Call) {
	start := func(name string, task *mockmodel.Turn) *mockmodel.Turn {
		turn := d.calls(prefix+"delegate_start", mockmodel.JSON(`{"name":%s,"task":%s}`, name, task.Prompt))
		d.rig.Wait("the task "+name, task.Held)
		return turn
	}
	noticed := d.rig.Model.Expect("the task side that you delegated")
	task := d.rig.Model.Script(work...).Closing("The sum is 42.")
	turn := start("side", task)
	whileItRuns()
	task.Release()
	d.run("delegate", "wait", "side")
	d.holds(session.Outbox{Queued: 1})
	time.Sleep(dwell)
	if d.is(session.Running); noticed() || strings.Contains(cli.Screen(), "that you delegated") {
		d.fail("the notice came during the turn")
	}
	turn.Release()
	d.rig.Wait("the notice", noticed)
	d.holds(session.Outbox{})
	d.is(session.Done)
	d.finish(d.calls(prefix+"delegate_status", []byte(`{"name":"side"}`), `\nThe sum is 42.\n`))

	restWhileItRuns(d, start)

	d.finish(start("hung", cli.Turn(mockmodel.Slow)))
	d.finish(d.calls(prefix+"delegate_stop", []byte(`{"name":"hung"}`)))
	if status := d.run("delegate", "status", "hung", "--json"); !bytes.Contains(status, []byte(`"state":"stopped"`)) {
		d.fail("after delegate_stop, the status is %s", status)
	}
}

// restWhileItRuns has the agent end its turn before its task, and wants no alert until it has dealt with the notice.
func restWhileItRuns(d *desk, start func(name string, task *mockmodel.Turn) *mockmodel.Turn) {
	noticed := d.rig.Model.Expect("the task late that you delegated")
	task := d.rig.Model.Script()
	d.finish(start("late", task))
	if s := d.deck.latest(); !s.Find(d.id).Background || len(s.Alerts) > 0 {
		d.fail("while its task runs, the agent is %+v, and the alerts are %+v", s.Find(d.id), s.Alerts)
	}
	released := time.Now()
	task.Release()
	d.await(func(s *deck.Status) string {
		if len(s.Alerts) == 0 {
			return "want an alert"
		}
		if len(s.Alerts) > 1 || s.Alerts[0].Session != d.id || s.Alerts[0].Since.Before(released) || !noticed() {
			d.fail("want one alert, for the turn that the notice began; got %+v", s.Alerts)
		}
		return ""
	})
	d.holds(session.Outbox{})
}

func delegateFromPi(d *desk, cli *providertest.Agent) {
	nudged := d.rig.Model.Expect("The default worker is pi")
	cli.Submit("/delegate on")
	cli.WaitFor(`(?m)^delegate mode`)
	var reads []mockmodel.Call
	for i := range 45 { // more than a screen holds
		reads = append(reads, mockmodel.Call{Name: "read", Args: mockmodel.JSON(`{"path":%s}`, fmt.Sprint("notes-", i))})
	}
	delegate(d, cli, "", func() { watchFromPi(d, cli) }, reads...)
	if !nudged() {
		d.fail("the model was not nudged")
	}
	cli.Submit("/delegate off")
	d.rig.Wait("the mode and the live view to go", func() bool {
		screen := cli.Screen()
		return !strings.Contains(screen, "delegate mode") && !strings.Contains(screen, "task hung · ")
	})
}

// watchFromPi switches to the view of the task side, scrolls it, and switches back.
func watchFromPi(d *desk, cli *providertest.Agent) {
	press := func(key string) { d.rig.Tmux("send-keys", "-t", cli.Pane, key) }
	cli.WaitFor(`task side · .* tool read notes-44`)
	press("M-t")
	cli.WaitFor(`(?s)Task side · running *\n.* notes-44 *\n alt\+t back`)
	if strings.Contains(cli.Screen(), "notes-0") {
		d.fail("the view does not follow the end:\n%s", cli.Screen())
	}
	press("Home")
	cli.WaitFor(`scrolled up *\n.* notes-0\b`)
	d.is(session.Running)
	press("M-t")
	cli.WaitFor(`(?m)^ ?alt\+t to watch`)
}
