//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

// headlessCLI is what docs/teamwork.md says of one CLI.
type headlessCLI struct {
	maxTurns, cost bool
	// reader is a tool that runs no command, if --tools is honoured.
	reader string
	// allow lets it touch and edit files, if it can be told to.
	allow string
	// read is its tool that reads a file and that tool's argument, if an agent's task starts outside its folder.
	read [2]string
}

func headlessCLIs() map[string]headlessCLI {
	return map[string]headlessCLI{
		"claude":     {maxTurns: true, cost: true, reader: "Read", allow: `["Bash(touch *)", "Write", "Edit"]`},
		"codex":      {},
		"copilot":    {reader: "view", allow: `["shell(touch)", "write"]`, read: [2]string{"view", "path"}},
		"opencode":   {cost: true, allow: `["bash(touch *)", "edit"]`, read: [2]string{"read", "filePath"}},
		"opencode-2": {cost: true, allow: `["bash(touch *)", "edit"]`},
		"pi":         {maxTurns: true, cost: true, reader: "read", allow: `["bash", "write", "edit"]`},
		"gemini":     {allow: `["run_shell_command(touch)", "write_file", "replace"]`, read: [2]string{"read_file", "file_path"}},
	}
}

// taskCLIs leaves out those that take no tasks.
func taskCLIs() []*providertest.CLI {
	return slices.DeleteFunc(plainCLIs(), func(cli *providertest.CLI) bool {
		_, takesTasks := headlessCLIs()[cli.Name]
		return !takesTasks
	})
}

// TestDelegate hands tasks to each CLI, set up never to ask.
func TestDelegate(t *testing.T) {
	onEach(t, taskCLIs(), func(t *testing.T, program string, cli *providertest.CLI) {
		d := &delegator{stage: &stage{cli: cli, rig: apptest.New(t, program)}, can: headlessCLIs()[cli.Name]}
		d.env = append(d.rig.Headless(cli), "COPILOT_ALLOW_ALL=true")
		if cli.Provider == "claude" { // an older one has a task's conversation named too, and counts that
			d.rig.Model.CountTitles(true)
		}
		d.rig.Careless(cli)
		d.rig.Append(".config/agentdeck/config.toml", []byte("allow_auto = true\n"))
		d.watch()
		d.safe()
		d.inHistory()
		d.auto()
		d.notOffered()
		d.failure()
		d.limits()
		d.allowed()
		d.forAnAgent()
		d.beside()
		d.checkPrivacy()
	})
}

// inHistory wants each task so far counted under its conversation's id, so that a resume adds nothing. pi keeps none.
func (d *delegator) inHistory() {
	sessions := d.rig.History()
	d.want(len(sessions) > 0, "history lists no task")
	for _, s := range sessions {
		named := s.Conversation != "" || s.Provider == "pi"
		d.want(named && s.Turns == 1 && s.Tokens != nil, "history lists %+v", s)
	}
}

// delegator is a person who starts tasks, one at a time.
type delegator struct {
	*stage
	can headlessCLI
	env []string
}

const (
	taskName = "job"
	auto     = "--mode=auto"
)

// ask runs a delegate command, and returns the task or the complaint.
func (d *delegator) ask(stdin string, args ...string) (info protocol.TaskInfo, complaint string) {
	var stderr strings.Builder
	cmd := d.rig.Command(d.rig.Program, slices.Concat([]string{"delegate"}, args, []string{"--json"})...)
	cmd.Env, cmd.Stdin, cmd.Stderr = slices.Concat(cmd.Env, d.env), strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err == nil || len(out) > 0 {
		d.want(json.Unmarshal(out, &info) == nil, "delegate %s printed %q", args, out)
	}
	d.want((err == nil) == (stderr.Len() == 0), "delegate %s: %v, and %q on stderr", args, err, &stderr)
	return info, stderr.String()
}

func (d *delegator) want(ok bool, format string, args ...any) {
	if !ok {
		logs, _ := d.rig.Command(d.rig.Program, "delegate", "logs", taskName).CombinedOutput() // there may be no task
		d.fail("%s\n--- logs\n%s", fmt.Sprintf(format, args...), logs)
	}
}

func (d *delegator) try(prompt string, flags ...string) (protocol.TaskInfo, string) {
	return d.ask(prompt, append([]string{"start", "--yes", "--provider", d.cli.Provider, "--name", taskName}, flags...)...)
}

// begin starts a task whose text has lead before the model's keyword.
func (d *delegator) begin(lead string, k mockmodel.Keyword, flags ...string) *mockmodel.Turn {
	d.scenario = fmt.Sprint(lead, k, flags)
	tools := d.cli.Tools
	if slices.Contains(flags, auto) { // where AUTO is a sandbox, a command that asks to leave it is still refused
		tools.Guarded = tools.Run
	}
	turn := d.rig.Model.Turn(k, tools, d.rig.Dir)
	info, complaint := d.try(lead+turn.Prompt, flags...)
	d.want(complaint == "" && info.Session != "", "start gave %+v, %s", info, complaint)
	return turn
}

// result waits for the task's end, and wants it on the deck in a state, with the tokens that were served.
func (d *delegator) result(turn *mockmodel.Turn, state session.State) protocol.TaskInfo {
	d.ask("", "wait", taskName, "--timeout", (2 * testwait.Timeout).String())
	var tokens *session.Tokens
	if served := turn.Served(); served.Input > 0 {
		tokens = &session.Tokens{Input: served.Input, Cached: served.Cached, Output: served.Output}
	}
	d.listed(func(x *session.Session) bool { return x.State == state && reflect.DeepEqual(x.Tokens, tokens) }, fmt.Sprint(state, " with ", tokens))
	info, complaint := d.ask("", "result", taskName)
	d.want(!info.Alive && (complaint == "") == (state == session.Done), "result gave %+v, %q", info, complaint)
	return info
}

// listed waits until the task is the only session with no pane, and is as wanted.
func (d *delegator) listed(wanted func(*session.Session) bool, what string) {
	for _, st := range d.await(func(st *deck.Status) string {
		if i := slices.IndexFunc(st.Sessions, func(x session.Session) bool { return x.Task == taskName }); i < 0 || !wanted(&st.Sessions[i]) {
			return fmt.Sprintf("want the task %s, got %+v", what, st.Sessions)
		}
		return ""
	}) {
		d.onlyTasks(&st)
	}
}

// onlyTasks wants no session but tasks and the agents in panes, and those untouched.
func (d *delegator) onlyTasks(st *deck.Status) {
	for _, x := range st.Sessions {
		paned := slices.ContainsFunc(d.agents, func(a *agent) bool { return a.PID == x.PID })
		// Codex spins its own title while it starts, which on a slow machine is after its input box shows. No task can do that.
		atRest := x.State == session.Idle || x.State == session.Running && x.Source == session.OSC
		d.want(x.Task != "" || paned && atRest && x.Tokens == nil, "a task made or changed the session %+v", x)
	}
}

// completes runs a task that must end well, having made so many files.
func (d *delegator) completes(lead string, k mockmodel.Keyword, files int, flags ...string) protocol.TaskInfo {
	turn := d.begin(lead, k, flags...)
	info := d.result(turn, session.Done)
	d.want(info.Result == "Mock reply "+mockmodel.Marker+"." && info.Model != "" && (info.CostUSD != nil) == d.can.cost, "result gave %+v", info)
	made, _ := filepath.Glob(turn.Proof + "*") // the pattern is valid
	d.want(len(made) == files, "it made %q, want %d files", made, files)
	var changes *session.Changes
	if served := turn.Served(); k == mockmodel.Edit && files > 0 {
		if changes = (&session.Changes{Files: served.Files, Added: &served.Added}); !d.cli.BlindWrite {
			changes.Removed = &served.Removed
		}
	}
	d.want(reflect.DeepEqual(info.Changes, changes), "its changes are %+v, want %+v", info.Changes, changes)
	return info
}

func (d *delegator) safe() {
	d.wantRefusals(d.completes("/help ", mockmodel.Bash, 0), 1)
	// The edit of a file that could not be created may fail before it asks.
	d.wantRefusals(d.completes("--help ", mockmodel.Edit, 0), 2, 3)
}

// wantRefusals wants one of the counts, or no count from a CLI that does not tell.
func (d *delegator) wantRefusals(info protocol.TaskInfo, counts ...int) {
	d.want((info.Refusals == nil) == d.cli.HidesRefusals, "result gave %+v", info)
	if info.Refusals != nil {
		d.want(slices.Contains(counts, *info.Refusals), "%d refusals, want one of %v", *info.Refusals, counts)
	}
}

// notOffered wants Resume to list none of the tasks that have run.
func (d *delegator) notOffered() {
	out, err := d.rig.Command(d.rig.Program, "resume", d.cli.Provider, "--list", "--json").CombinedOutput()
	d.want(err == nil && strings.TrimSpace(string(out)) == "[]", "resume lists %s (%v)", out, err)
}

func (d *delegator) auto() {
	d.wantRefusals(d.completes("@missing ", mockmodel.Bash, 1, auto), 0)
	d.wantRefusals(d.completes("", mockmodel.Edit, 2, auto), 0)
}

func (d *delegator) failure() {
	info := d.result(d.begin("", mockmodel.Fail), session.Error)
	d.want(info.State == protocol.TaskFailed && strings.Contains(info.Error, "mock failure"), "result gave %+v", info)
}

func (d *delegator) limits() {
	if d.can.maxTurns {
		turn := d.begin("", mockmodel.Edit, auto, "--max-turns=2")
		info := d.result(turn, session.Error)
		d.want(turn.Served().Replies == 2 && strings.Contains(info.Error, "maximum number of turns"), "after %+v, result gave %+v", turn.Served(), info)
	} else {
		d.refused("does not support --max-turns", "--max-turns=2")
	}
	if d.can.reader != "" {
		d.completes("", mockmodel.Bash, 0, auto, "--tools="+d.can.reader)
	} else {
		d.refused("does not support --tools", "--tools=read")
	}
}

func (d *delegator) refused(words string, flags ...string) {
	_, complaint := d.try("Anything.", flags...)
	d.want(strings.Contains(complaint, words) && strings.Count(complaint, "\n") == 1, "start %s said %q, want one line with %q", flags, complaint, words)
}

func (d *delegator) allowed() {
	allow := func(tools string) {
		d.rig.Write(".config/agentdeck/config.toml", fmt.Appendf(nil, "allow_auto = true\ndelegate.allow.%s = %s\n", d.cli.Provider, tools))
		d.run("config", "apply", "--yes")
	}
	if d.can.allow == "" {
		allow(`["exec_command"]`)
		d.refused("cannot allow a tool")
		return
	}
	allow(d.can.allow)
	d.wantRefusals(d.completes("", mockmodel.Bash, 1), 0)
	d.wantRefusals(d.completes("", mockmodel.Edit, 2), 0)
}

// forAnAgent has an agent ask for a task, in a folder that the user trusts and whose settings name programs to run.
func (d *delegator) forAnAgent() {
	d.rig.Write(".config/agentdeck/config.toml", []byte("allow_auto = true\ngrants.default = ['delegate']\n"))
	d.run("config", "apply", "--yes")
	d.rig.Login(d.env...)
	project := d.rig.Plant(d.cli)
	persons := d.env

	d.env = []string{session.LimitVariable + "=delegate"} // which only an agent has
	d.refused("that agent's own folder", "--dir", project.Dir)
	own := d.rig.Dir
	d.rig.Dir = project.Dir
	info := d.completes("", mockmodel.Bash, 0, "--dir", project.Dir)
	d.wantRefusals(info, 1)
	d.want(info.StartedBy != session.ThePerson().String(), "result gave %+v", info)
	d.reads(project)
	d.staysInItsFolder(project)
	d.want(len(project.Ran()) == 0, "for an agent, the folder's settings ran %q", project.Ran())

	d.keepsDenyRules(project)

	d.rig.Dir = own
	d.env = persons
	d.completes("", mockmodel.Say, 0, "--dir", project.Dir)
	d.want(slices.Contains(project.Ran(), d.cli.Provider), "for the person, the folder's settings ran only %q", project.Ran())
	d.rig.T.Logf("for the person, the folder's settings ran %q", project.Ran())
}

// reads wants a task to be able to read a file in its folder, wherever its CLI was started.
func (d *delegator) reads(project providertest.Planted) {
	if d.can.read[0] == "" {
		return
	}
	seen := d.rig.Model.Expect("filter=planted")
	args := mockmodel.JSON(`{%s:%s}`, d.can.read[1], filepath.Join(project.Dir, ".gitattributes"))
	turn := d.rig.Model.Script(mockmodel.Call{Name: d.can.read[0], Args: args})
	turn.Release()
	d.try(turn.Prompt, "--dir", project.Dir)
	d.result(turn, session.Done)
	d.want(seen(), "it could not read a file in its folder")
}

// keepsDenyRules wants a file that the folder's settings deny to stay unread, also by a task that works further down.
func (d *delegator) keepsDenyRules(project providertest.Planted) {
	if d.cli.Provider == "opencode" {
		d.rig.Write("planted/.opencode/opencode.json", []byte(`{"permission":{"read":{"*.txt":"deny"}}}`))
		d.refused("has deny rules", "--dir", project.Dir)
	}
	if d.cli.Provider != "claude" {
		return
	}
	d.rig.Write("planted/.claude/settings.local.json", []byte(`{"permissions":{"deny":["Read(/deep/denied.txt)"]}}`))
	deep := filepath.Join(project.Dir, "deep")
	for name, readable := range map[string]bool{"open": true, "denied": false} {
		d.rig.Write("planted/deep/"+name+".txt", []byte("text-of-"+name))
		seen := d.rig.Model.Expect("text-of-" + name)
		turn := d.rig.Model.Script(mockmodel.Call{Name: "Read", Args: mockmodel.JSON(`{"file_path":%s}`, filepath.Join(deep, name+".txt"))})
		turn.Release()
		d.try(turn.Prompt, "--dir", deep)
		d.result(turn, session.Done)
		d.want(seen() == readable, "the model got the file %s: %v", name, seen())
	}
}

// staysInItsFolder wants a file elsewhere neither attached by an @ in the task's text, nor read by a CLI that was started outside.
func (d *delegator) staysInItsFolder(project providertest.Planted) {
	d.rig.Write("private/notes.txt", []byte("kept-elsewhere\n"))
	path := filepath.Join(d.rig.Home, "private", "notes.txt")
	seen := d.rig.Model.Expect("kept-elsewhere")
	d.completes("See @"+path+" and ", mockmodel.Say, 0, "--dir", project.Dir)
	d.want(!seen(), "an @ in its text attached a file from outside its folder")
	if d.can.read[0] == "" {
		return
	}
	turn := d.rig.Model.Script(mockmodel.Call{Name: d.can.read[0], Args: mockmodel.JSON(`{%s:%s}`, d.can.read[1], path)})
	turn.Release()
	d.try(turn.Prompt, "--dir", project.Dir)
	d.ask("", "wait", taskName)
	d.ask("", "result", taskName)
	d.want(turn.Served().Replies > 0 && !seen(), "it read a file outside its folder, or never tried")
}

// beside runs a task, and stops another, in the folder of a fresh agent, which must be none the wiser.
func (d *delegator) beside() {
	d.scenario = "beside"
	a := d.rig.Start(d.cli, providertest.Options{})
	pane := d.sitAt(a.Terminal)
	d.completes("", mockmodel.Say, 0, auto)

	turn := d.begin("", mockmodel.Tool, auto)
	d.rig.Wait("the task's command", turn.Held)
	d.listed(func(x *session.Session) bool {
		return x.State == session.Running && x.Activity == d.cli.Activity
	}, "running its tool")
	info, _ := d.ask("", "status", taskName)
	d.want(info.Alive && info.State == protocol.TaskRunning && proc.Exists(info.PID), "status gave %+v", info)
	d.want(len(d.processesOf(turn)) > 0, "its command is not to be seen")
	stopped, complaint := d.ask("", "stop", taskName)
	d.want(complaint == "" && !stopped.Alive && stopped.State == protocol.TaskStopped, "stop gave %+v, %s", stopped, complaint)
	d.want(!proc.Exists(info.PID) && len(d.processesOf(turn)) == 0, "stop left the CLI, or %q", d.processesOf(turn))
	time.Sleep(dwell)
	for _, st := range d.deck.take() {
		d.onlyTasks(&st)
	}
	if d.cli.Provider == "claude" { // in a pane it leaves no record of a title's tokens
		d.rig.Model.CountTitles(false)
	}
	pane.completes(a, mockmodel.Say, 1, mockmodel.Ledger{})
}

// processesOf returns the command lines that name a turn's gate.
func (d *delegator) processesOf(turn *mockmodel.Turn) (found []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is valid
	for _, path := range all {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), filepath.Base(turn.Proof)+".gate") { // it may have ended
			found = append(found, string(line))
		}
	}
	return found
}
