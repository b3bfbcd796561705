// Package lineage judges a process by its ancestors: which of them made a call, and for which agent it may speak.
package lineage

import (
	"slices"
	"strings"

	"agentdeck/core/report"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
)

// Chain is a process and its ancestors, nearest first.
type Chain []Ancestor

// Ancestor is one process of a chain.
type Ancestor struct {
	proc.Process
	// Args may hold a prompt, so they must not be shown.
	Args []string
	// Label is the name that its environment gives its agent.
	Label string
	CLI   CLI
}

// CLI says which agent CLI a process runs. The zero value is none.
type CLI struct {
	Name string
	// Script is set if an interpreter runs it, so that it may be a mere launcher.
	Script bool
	// Session is set if it is in use by a person, and is not the CLI's daemon or a subcommand.
	Session bool
	// Args are the CLI's own arguments.
	Args []string
}

// Read returns the chain of a process, with no CLI identified. It is empty if the process has exited.
func Read(pid int) Chain {
	var chain Chain
	for _, p := range proc.Lineage(pid) {
		chain = append(chain, Describe(p))
	}
	return chain
}

// Describe reads a process's command line and label.
func Describe(p proc.Process) Ancestor {
	return Ancestor{Process: p, Args: proc.Args(p.PID), Label: marker.Label(p.PID)}
}

// IsCLI reports whether the process runs an agent CLI.
func (a Ancestor) IsCLI() bool { return a.CLI.Name != "" }

// Interactive reports whether the process is a shell that reads its commands from a person.
func (a Ancestor) Interactive() bool { return cmdline.IsInteractiveShell(a.Args) }

// Has reports whether pid is in the chain.
func (c Chain) Has(pid int) bool {
	return slices.ContainsFunc(c, func(a Ancestor) bool { return a.PID == pid })
}

// InTask reports whether a task's supervisor is in the chain.
func (c Chain) InTask() bool {
	return slices.ContainsFunc(c, func(a Ancestor) bool { return marker.IsSupervisor(a.Args) })
}

// CLIs lists the processes that run a CLI, nearest first. A launcher stands for the program that it started.
func (c Chain) CLIs() []Ancestor {
	var clis []Ancestor
	for i, a := range c {
		hasLauncher := i+1 < len(c) && c[i+1].launched(a)
		if a.IsCLI() && !hasLauncher {
			clis = append(clis, a)
		}
	}
	return clis
}

func (a Ancestor) launched(child Ancestor) bool {
	return a.CLI.Script && a.CLI.Name == child.CLI.Name && slices.Equal(a.CLI.Args, child.CLI.Args)
}

// SpeaksFor reports whether the first process may speak for the last, an agent with the given name.
// It may not if another agent or a shared daemon comes between, or if it claims to be from another CLI.
func (c Chain) SpeaksFor(name, claimed string) bool {
	clis := c.CLIs()
	switch {
	case claimed != "" && claimed != name, len(clis) > 1:
		return false
	case len(clis) == 0, clis[0].PID == c[len(c)-1].PID:
		return true
	}
	return clis[0].CLI.Session && clis[0].CLI.Name == name // the agent is its wrapper
}

var (
	wrappers = []string{"timeout", "time", "xargs", "env", "nohup", "setsid", "flock", "sudo"}
	// jobRunners are the programs that start or adopt all manner of jobs, and outlast them.
	jobRunners = []string{"systemd", "tmux"}
)

// Subject returns the index of the process that a report is about, where no CLI is above it.
// That is the caller, or for a last report with no script left above it, the reporter itself.
func (c Chain) Subject(r report.Report) int {
	i := c.Caller()
	if i >= len(c) || !r.Final() {
		return i
	}
	// A shell replaces itself with its last command, and one in the background may outlive it.
	ownTerminal := c[0].TTY != "" && c[0].TTY != c[i].TTY
	if ownTerminal || c[i].PID == 1 || slices.Contains(jobRunners, cmdline.Program(c[i].Args)) {
		return 0
	}
	return i
}

// Caller returns the index of the nearest ancestor that is more than a means of making the call.
func (c Chain) Caller() int {
	i := 1
	for i+1 < len(c) && c[i].passesOn(c[i+1]) {
		i++
	}
	return i
}

// passesOn reports whether the process only passes on its parent's call.
func (a Ancestor) passesOn(parent Ancestor) bool {
	switch {
	case parent.PID == 1, a.TTY != "" && a.TTY != parent.TTY: // a terminal's first process is nobody's helper
		return false
	case slices.Contains(wrappers, cmdline.Program(a.Args)):
		return true
	case !cmdline.IsShell(a.Args):
		return false
	case slices.Equal(a.Args, parent.Args): // a subshell
		return true
	}
	flag := slices.IndexFunc(a.Args, cmdline.IsInlineFlag)
	if flag <= 0 || slices.ContainsFunc(a.Args[1:flag], cmdline.IsOperand) {
		return false
	}
	// A hook makes one report. An inline script that makes more outlives them.
	return strings.Count(strings.Join(a.Args[flag:], " "), " report ") <= 1
}
