//go:build unix

package nesting

import "agentdeck/providers/proc"

// InFront reports whether a process is the one that reads its terminal, in a pane with the given one.
func InFront(p proc.Process, paneTTY string) bool {
	return p.Foreground && !p.Stopped && p.TTY != "" && paneTTY != ""
}

// hiddenFromRelay is false, since here a program in between shows by the terminal that it makes.
func hiddenFromRelay(proc.Process) bool { return false }
