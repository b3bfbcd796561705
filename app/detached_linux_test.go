package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/deck"
)

// runnerCLI is known from a rule file alone, and sets no variable. It runs each line that it is typed.
const runnerCLI = `#!/bin/sh
while printf 'robo> '; IFS= read -r line; do
	[ "$line" = exit ] && exit
	sh -c "$line"
done
`

const (
	runnerRules = "name = 'robo'\n[process]\nnames = ['robo']\n"
	refusal     = "only the person may apply the config"
)

// detachings are the ways in which a command, the %s, can outlive what started it.
var detachings = map[string]string{
	"ampersand": "%s &",
	"nohup":     "nohup %s >/dev/null 2>&1 &",
	"fork":      "( (%s &) &)",
	"setsid":    "setsid -f %s </dev/null >/dev/null 2>&1",
	"bare":      "setsid -f env -i HOME=$HOME PATH=$PATH AGENTDECK_TEST_ROOT=$AGENTDECK_TEST_ROOT %s",
	"piped":     "echo %s | sh &",
}

// withRunner returns a user who has robo, and a pane with their shell.
func withRunner(t *testing.T) (u *user, pane string) {
	u = newUser(t)
	u.Must(os.WriteFile(filepath.Join(u.Root, "bin", "robo"), []byte(runnerCLI), 0o700))
	u.Write(".config/agentdeck/rules/robo.toml", []byte(runnerRules))
	return u, u.pane("exec sh -i")
}

func (u *user) enter(pane, line string) {
	u.Tmux("send-keys", "-t", pane, "-l", line, ";", "send-keys", "-t", pane, "Enter")
}

// job is a script that waits to be told to run a command.
type job struct {
	*user
	name string
}

// detach has a pane start a job by a line with %s for it, and waits until that runs.
func (u *user) detach(pane, name, line, command string) job {
	path := filepath.Join(u.Home, name)
	script := fmt.Sprintf("#!/bin/sh\necho >$0.runs\nwhile [ -e $0 ] && [ ! -e $0.go ]; do sleep 0.1; done\n%s >$0.new 2>&1\necho . >>$0.new; mv $0.new $0.said\n", command)
	u.Must(os.WriteFile(path, []byte(script), 0o700))
	u.enter(pane, fmt.Sprintf(line, path))
	u.Wait(name+" to start", func() bool { return u.read(name+".runs") != "" })
	return job{u, name}
}

func (j job) said() string {
	j.Write(j.name+".go", nil)
	j.Wait(j.name+" to end", func() bool { return j.read(j.name+".said") != "" })
	return j.read(j.name + ".said")
}

func (j job) isTold(want string) {
	j.T.Helper()
	if said := j.said(); !strings.Contains(said, want) {
		j.T.Errorf("%s was told %q, want %q", j.name, said, want)
	}
}

func (j job) isThePerson() {
	j.T.Helper()
	if said := j.said(); strings.Contains(said, "agentdeck:") {
		j.T.Errorf("%s was told %q", j.name, said)
	}
}

const apply = "agentdeck config apply --yes"

// detachAll starts a job in each way, which applies the config.
func (u *user) detachAll(pane, prefix string) (jobs []job) {
	for name, line := range detachings {
		jobs = append(jobs, u.detach(pane, prefix+name, line, apply))
	}
	return jobs
}

func TestWhatAnAgentLeavesRunningStaysThatAgents(t *testing.T) {
	u, pane := withRunner(t)
	daemon := u.Daemon()
	before := u.detachAll(pane, "before-")
	u.enter(pane, "robo")
	u.Sees("robo-1:unknown")
	now, later, unwatched := u.detachAll(pane, "now-"), u.detachAll(pane, "later-"), u.detachAll(pane, "unwatched-")
	for _, j := range now {
		j.isTold(refusal + ", and this runs under robo-1")
	}
	for _, j := range before {
		j.isThePerson()
	}

	u.enter(pane, "exit")
	u.Sees("")
	for _, j := range later {
		j.isTold(refusal)
	}
	for _, j := range u.detachAll(pane, "after-") {
		j.isThePerson()
	}

	u.Run("quit")
	_ = daemon.Wait()
	for _, j := range unwatched {
		j.isTold(refusal)
	}
	u.detach(pane, "own", "%s", apply).isThePerson()
	u.detach(pane, "hotkey", detachings["setsid"], apply).isThePerson()
}

func TestAnAgentThatNoCoordinatorHasSeenIsNotThePerson(t *testing.T) {
	u, pane := withRunner(t)
	u.enter(pane, "robo")
	left := u.detach(pane, "left", "%s &", apply)
	for _, j := range u.detachAll(pane, "now-") {
		j.isTold(refusal)
	}
	u.enter(pane, "exit")
	u.detach(pane, "own", "%s", apply).isThePerson()
	left.isTold(refusal)
}

func TestWhatThePersonStartsBesideASuspendedAgentIsThePersons(t *testing.T) {
	u, pane := withRunner(t)
	u.Daemon()
	u.enter(pane, "robo")
	u.Sees("robo-1:unknown")
	agents := u.detach(pane, "agents", detachings["setsid"], apply)
	u.Tmux("send-keys", "-t", pane, "C-z")
	u.Await("the suspension", func(s deck.Status) bool { return s.Sessions[0].Suspended })
	for _, j := range u.detachAll(pane, "own-") {
		j.isThePerson()
	}
	agents.isTold(refusal)
}

func TestMarksOutlastTheAgentButNotInThePersonsShell(t *testing.T) {
	u, pane := withRunner(t)
	u.Write(".config/agentdeck/rules/robo.toml", []byte(runnerRules+"marks = ['ROBO_PID']\n"))
	u.Configure("[grants]\nrobo = ['write']")
	u.Daemon()
	u.enter(pane, "robo")
	u.Sees("robo-1:unknown")
	const clean, mute = "setsid -f env -i HOME=$HOME PATH=$PATH AGENTDECK_TEST_ROOT=$AGENTDECK_TEST_ROOT ", "agentdeck mute robo-1"
	const quiet = " %s </dev/null >/dev/null 2>&1"
	u.detach(pane, "named", clean+"ROBO_PID=$PPID"+quiet, mute).isTold("Muted")
	u.detach(pane, "mixed", clean+"ROBO_PID=$PPID GEMINI_CLI=1"+quiet, mute).isTold("an unidentified agent may not")
	u.detach(pane, "common", clean+"AI_AGENT=other"+quiet, mute).isTold("an unidentified agent may not")
	u.detach(pane, "opencode", clean+"OPENCODE=1"+quiet, apply).isTold(refusal)
	u.detach(pane, "shed", clean+"GEMINI_CLI=1"+quiet, "env -u GEMINI_CLI "+apply).isTold(refusal)

	// An editor that an agent opened passes the marks on to its terminal.
	editor := u.pane("exec env CLAUDECODE=1 AI_AGENT=claude bash --init-file /dev/null")
	u.detach(editor, "editor", "%s", apply).isThePerson()
}

func TestATerminalIsKnownByItsWindowWhereNothingElseIsInherited(t *testing.T) {
	u, _ := withRunner(t)
	u.Daemon()
	xterm := u.pane("exec env -u TMUX -u TMUX_PANE WINDOWID=7 sh -i")
	u.enter(xterm, "robo")
	u.Sees("robo-1:unknown")
	u.detach(xterm, "job", detachings["setsid"], apply).isTold(refusal)
}

func TestATerminalThatSetsNoVariableIsKnownByAllTheOthers(t *testing.T) {
	u, _ := withRunner(t)
	u.Daemon()
	const plain = "exec env -u TMUX -u TMUX_PANE sh -i"
	tab, otherTab := u.pane(plain), u.pane(plain)
	before := u.detach(tab, "before", detachings["setsid"], apply)
	u.enter(tab, "cd "+u.Dir+"; robo")
	u.Sees("robo-1:unknown")
	u.detach(tab, "job", detachings["setsid"], apply).isTold(refusal + ", and this runs under robo-1")
	u.detach(tab, "moved", "cd /; PAGER=cat MORE=1 "+detachings["setsid"], apply).isTold(refusal)
	const far = "cd /; cd /usr; "
	u.detach(tab, "far", far+detachings["setsid"], apply).isTold(refusal + ", and this runs under robo-1")
	u.detach(tab, "timed", far+"setsid sh -c 'timeout 600 %s &' </dev/null >/dev/null 2>&1", apply).isTold(refusal)
	late := u.detach(tab, "late", detachings["setsid"], apply)

	u.detach(otherTab, "shell", "%s", apply).isThePerson()
	u.detach(otherTab, "background", detachings["fork"], apply).isThePerson()
	u.detach(otherTab, "hotkey", "env -u TERM "+detachings["setsid"], apply).isThePerson()
	bar := u.detach(otherTab, "bar", far+"nohup %s </dev/null >/dev/null 2>&1 &", apply)
	u.enter(otherTab, "exit")
	u.Wait("the tab to close", func() bool { return !slices.Contains(strings.Fields(u.Tmux("list-panes", "-aF", "#D")), otherTab) })
	bar.isThePerson()
	before.isThePerson()

	u.enter(tab, "exit")
	u.Sees("")
	late.isTold(refusal)
}
