package proc

import (
	"slices"
	"time"

	"agentdeck/core/session"
)

// Alive reports whether the process behind key still runs.
func Alive(key session.Key) bool {
	_, err := Again(key)
	return err == nil
}

// Exists reports whether there is a live process with that pid.
func Exists(pid int) bool {
	_, err := Stat(pid)
	return pid > 0 && err == nil
}

// KeyOf returns the identity of a live process.
func KeyOf(pid int) (session.Key, error) {
	p, err := Stat(pid)
	return p.Key(), err
}

// FirstStart returns when the system's first process started. In a container, that is later than the machine.
func FirstStart() time.Time {
	first, _ := Stat(1) // Windows has none
	return first.Started
}

// Descends reports whether the process behind key is pid, or below it.
func Descends(key session.Key, pid int) bool {
	return slices.ContainsFunc(Lineage(key.PID), func(p Process) bool { return p.PID == pid })
}

// Trees lists those of the roots that still run, and then all that descend from them, each once.
func Trees(roots ...session.Key) []session.Key {
	var all []session.Key
	listed := map[session.Key]bool{}
	add := func(key session.Key) {
		if !listed[key] {
			listed[key] = true
			all = append(all, key)
		}
	}
	for _, root := range roots {
		if p, err := Again(root); err == nil {
			add(p.Key())
		}
	}
	for i := 0; i < len(all); i++ {
		for _, child := range liveChildren(all[i].PID) {
			add(child.Key())
		}
	}
	return all
}

// TerminalTree lists p, and its descendants on the same terminal. A daemon that it started has left that.
func TerminalTree(p Process) []session.Key {
	keys := []session.Key{p.Key()}
	for _, child := range liveChildren(p.PID) {
		if staysOnTerminal(child, p) {
			keys = append(keys, TerminalTree(child)...)
		}
	}
	return keys
}

// HasOtherTerminal reports whether a child of parent is on a terminal that is neither tty nor parent's own.
func HasOtherTerminal(parent Process, tty string) bool {
	return slices.ContainsFunc(liveChildren(parent.PID), func(child Process) bool {
		return child.TTY != "" && child.TTY != parent.TTY && child.TTY != tty
	})
}

func liveChildren(pid int) []Process {
	var children []Process
	for _, childPID := range Children(pid) {
		child, err := Stat(childPID)
		if err == nil && child.Parent == pid { // or its pid was reused just now
			children = append(children, child)
		}
	}
	return children
}
