package providers

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
)

// anonymous is the provider of a session whose reports name none.
const anonymous = "agent"

// lineage is a report's caller and its ancestors, nearest first.
type lineage []ancestor

type ancestor struct {
	proc.Process
	args  []string
	label string
	// cli is the CLI that the process runs, if any, and rest its own arguments.
	cli   *cli
	match rules.Match
	rest  []string
}

func ownReport(r Report) Report {
	r.Label = strings.ToLower(os.Getenv(labelVariable))
	return r
}

// lineage reads a process and its ancestors. It is empty if the process has exited.
func (c *Catalog) lineage(pid int) lineage {
	var line lineage
	for _, p := range proc.Lineage(pid) {
		line = append(line, c.ancestor(p))
	}
	return line
}

func (c *Catalog) ancestor(p proc.Process) ancestor {
	a := ancestor{Process: p, args: proc.Args(p.PID), label: labelOf(p.PID)}
	for _, k := range c.clis {
		a.match, a.rest = k.Process.Runs(a.args)
		if a.match != rules.NoMatch {
			a.cli = k
			break
		}
	}
	return a
}

func (l lineage) has(pid int) bool {
	return slices.ContainsFunc(l, func(a ancestor) bool { return a.PID == pid })
}

// runs lists the CLIs that run in the lineage, nearest first. A launcher and its program are one run.
func (l lineage) runs() (runs []ancestor) {
	for i, a := range l {
		if a.cli != nil && (i+1 == len(l) || !l[i+1].launched(a)) {
			runs = append(runs, a)
		}
	}
	return runs
}

func (a ancestor) launched(child ancestor) bool {
	return a.cli == child.cli && a.match == rules.Script && slices.Equal(a.rest, child.rest)
}

// agent reports whether the process is a CLI in use by a person, and not its daemon or a subcommand.
func (a ancestor) agent() bool { return a.cli != nil && a.cli.Process.Match(a.args) != rules.NoMatch }

// speaksFor reports whether the caller may speak for the last process, an agent
// with the given name. It may not if another agent or a shared daemon comes
// between, or if it says that it is from another CLI.
func (l lineage) speaksFor(name, claimed string) bool {
	runs := l.runs()
	switch {
	case claimed != "" && claimed != name, len(runs) > 1:
		return false
	case len(runs) == 0, runs[0].PID == l[len(l)-1].PID:
		return true
	}
	return runs[0].agent() && runs[0].cli.Name == name // the agent is its wrapper
}

// volunteer picks the process that becomes a session when no tracked agent is above the caller.
func (l lineage) volunteer(c *Catalog, r Report) (sighting, bool) {
	if runs := l.runs(); len(runs) > 0 {
		k := runs[0].cli
		// As in a pane, a launcher gives way to the program that it starts.
		i := slices.IndexFunc(l, func(a ancestor) bool { return a.match == rules.Program || a.PID == runs[0].PID })
		return sighting{Process: l[i].Process, cli: k}, len(runs) == 1 && runs[0].agent() && cmp.Or(r.Provider, k.Name) == k.Name
	}
	i := l.speaker(r)
	if i >= len(l) {
		return sighting{}, false
	}
	if !rules.ValidName(r.Label) {
		r.Label = ""
	}
	for r.Label != "" && i+1 < len(l) && l[i+1].label == r.Label && !l[i+1].interactive() && l[i+1].TTY == l[i].TTY {
		i++ // the label was given to the topmost that has it
	}
	name := cmp.Or(r.Provider, r.Label, anonymous)
	// An integration may also be run by an editor or a server that embeds its CLI.
	ok := rules.ValidName(name) && l[i].PID > 1 && (!r.Hook || r.Label == name)
	return sighting{Process: l[i].Process, cli: c.named(name), volunteer: true}, ok
}

// speaker returns the index of the process that a report is about, where no CLI is above it.
// That is the caller, or for a last report with no script left above it, the reporter itself.
func (l lineage) speaker(r Report) int {
	i := l.caller()
	if i >= len(l) || !r.final() {
		return i
	}
	// A shell replaces itself with its last command, and one in the background may outlive it.
	ownTerminal := l[0].TTY != "" && l[0].TTY != l[i].TTY
	if ownTerminal || l[i].PID == 1 || jobRunner().MatchString(l[i].program()) {
		return 0
	}
	return i
}

// caller returns the index of the nearest ancestor that is more than a means of making the call.
func (l lineage) caller() int {
	i := 1
	for i+1 < len(l) && l[i].relays(l[i+1]) {
		i++
	}
	return i
}

var (
	shell      = lazy.Regexp(`^-?((ba|da|a|z|k|c|tc|fi|pw)?sh|nu|cmd|powershell)$`)
	inlineFlag = lazy.Regexp(`^(-[a-z]*c|-Command|/[cC])$`)
	wrapper    = lazy.Regexp(`^(timeout|time|xargs|env|nohup|setsid|flock|sudo)$`)
	// jobRunner matches the programs that start or adopt all manner of jobs, and outlast them.
	jobRunner = lazy.Regexp(`^(systemd|tmux)$`)
)

// relays reports whether the process only passes on its parent's call.
func (a ancestor) relays(parent ancestor) bool {
	switch {
	case parent.PID == 1, a.TTY != "" && a.TTY != parent.TTY: // a terminal's first process is nobody's helper
		return false
	case wrapper().MatchString(a.program()):
		return true
	case !shell().MatchString(a.program()):
		return false
	case slices.Equal(a.args, parent.args): // a subshell
		return true
	}
	// A hook makes one report. An inline script that makes more outlives them.
	i := slices.IndexFunc(a.args, inlineFlag().MatchString)
	return i > 0 && !slices.ContainsFunc(a.args[1:i], operand) && strings.Count(strings.Join(a.args[i:], " "), " report ") <= 1
}

// interactive reports whether the process is a shell that reads its commands from a person.
func (a ancestor) interactive() bool {
	if !shell().MatchString(a.program()) {
		return false
	}
	for i := 1; i < len(a.args); i++ {
		switch arg := a.args[i]; {
		case strings.EqualFold(arg, "-NoExit"), strings.EqualFold(arg, "/k"): // whatever follows only comes first
			return true
		case startupOption().MatchString(arg):
			i++
		case operand(arg):
			return false
		}
	}
	return true
}

// startupOption matches the options with a value by which editors and terminals set a shell up.
var startupOption = lazy.Regexp(`^(--init-file|--rcfile|--init-command|--execute|-o)$`)

var option = lazy.Regexp(`^(-.*|/[a-zA-Z])$`)

func operand(arg string) bool { return !option().MatchString(arg) }

func (a ancestor) program() string {
	if len(a.args) == 0 {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(a.args[0]), ".exe")
}
