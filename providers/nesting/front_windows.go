package nesting

import (
	"slices"

	"agentdeck/providers/cmdline"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
)

// A console has no path and no foreground. Only a relay takes keys here, so the programs between that and the agent decide.

// InFront reports whether a process is below a relay, and each program in between waits for it alone.
func InFront(p proc.Process, _ string) bool {
	between, relayed := upToRelay(p)
	return relayed && !slices.ContainsFunc(between, func(other proc.Process) bool { return len(proc.Children(other.PID)) > 1 })
}

// hiddenFromRelay reports whether a program between a relay and the process may keep keys for itself.
// Shells, scripts and shims of the same name hand their console on.
func hiddenFromRelay(p proc.Process) bool {
	between, _ := upToRelay(p)
	return slices.ContainsFunc(between, func(other proc.Process) bool {
		args := proc.Args(other.PID)
		return !cmdline.IsShell(args) && cmdline.Script(args) < 1 && cmdline.Program(args) != cmdline.Program(proc.Args(p.PID))
	})
}

// upToRelay lists the ancestors of a process below the nearest relay, if there is one.
func upToRelay(p proc.Process) (between []proc.Process, relayed bool) {
	chain := proc.Lineage(p.PID)
	relay := slices.IndexFunc(chain, func(other proc.Process) bool { return marker.IsRelay(proc.Args(other.PID)) })
	if relay < 1 {
		return nil, false
	}
	return chain[1:relay], true
}
