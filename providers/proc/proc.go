// Package proc reads facts about single processes. It never searches by name.
package proc

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
)

// ErrGone means that the process has provably ended. Any other error proves nothing.
var ErrGone = errors.New("process has ended")

// Process is one reading of a process.
type Process struct {
	PID, Parent int
	// Start tells this process from others that had its pid. The unit is the system's.
	Start int64
	// Started is Start on the wall clock. It drifts, so it is no identity.
	Started time.Time
	// Group and Session are the pids of the leaders of its process group and its session, which may have ended. Windows has neither.
	Group, Session int
	// TTY is the path of the controlling terminal, if there is one. For a container's own terminal it is only a name.
	TTY string
	// Foreground is set if the process is the one that reads its terminal.
	Foreground bool
	Stopped    bool
}

// Key returns the identity of a session that is this process.
func (p Process) Key() session.Key {
	return session.Key{Host: session.Local, PID: p.PID, Start: p.Start}
}

// Again reads the process behind key, which is gone if its pid was reused.
func Again(key session.Key) (Process, error) {
	p, err := Stat(key.PID)
	if err == nil && p.Start != key.Start {
		return Process{}, ErrGone
	}
	return p, err
}

// Lineage lists pid and its ancestors, nearest first.
func Lineage(pid int) []Process {
	var chain []Process
	for pid > 0 {
		p, err := Stat(pid)
		// A parent younger than its child has only inherited the pid.
		if err != nil || len(chain) > 0 && p.Start > chain[len(chain)-1].Start {
			break
		}
		chain = append(chain, p)
		if p.Parent == pid {
			break
		}
		pid = p.Parent
	}
	return chain
}

// InForeground lists the processes that read a terminal.
func InForeground() []Process {
	var found []Process
	for _, pid := range listPIDs(mayHaveTerminal) {
		p, err := Stat(pid)
		if err == nil && p.TTY != "" && p.Foreground {
			found = append(found, p)
		}
	}
	return found
}

// Inheritors lists the processes whose variable has the value, other than this one.
func Inheritors(name, value string) []session.Key {
	var keys []session.Key
	for _, pid := range listPIDs(allPIDs) {
		if pid == os.Getpid() || Env(pid, name)[name] != value {
			continue
		}
		if key, err := KeyOf(pid); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// Env returns the named variables of a process. No others are kept, since they may be credentials.
func Env(pid int, names ...string) map[string]string {
	env := map[string]string{}
	if PredatesTest(pid) && !isAboveTest(pid) {
		return env
	}
	for _, entry := range environ(pid) {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(names, name) {
			env[strings.Clone(name)] = strings.Clone(value)
		}
	}
	return env
}

// Getenv returns one variable of a process, or "".
func Getenv(pid int, name string) string { return Env(pid, name)[name] }

// EnvNames returns the names of a process's variables.
func EnvNames(pid int) []string {
	var names []string
	for _, entry := range environ(pid) {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, strings.Clone(name))
	}
	return names
}
