package provider

import (
	"slices"
	"time"

	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
	"agentdeck/providers/samefile"
)

// HomeOf returns our path for the folder in which a process of the CLI keeps its files.
// userHome stands in for a HOME that the process lacks.
func HomeOf(pid int, cli *rules.Set, userHome string) string {
	env := proc.Env(pid, "HOME", cli.Home.Env)
	if env["HOME"] != "" {
		userHome = env["HOME"]
	}
	return proc.HostPath(pid, cli.Home.Resolve(env, proc.Dir(pid), userHome))
}

// PIDResolver finds the processes behind the pids in one home's files. A container that shares the home
// writes pids of its own there, and only a list of all processes shows whose they are. It is for one goroutine.
type PIDResolver struct {
	Rules *rules.Set
	Home  string

	table proc.PIDTable
	// orphans has the files of this search whose writers have ended, and oldOrphans those of the last.
	orphans, oldOrphans map[pidFile]bool
}

// pidFile is one version of a file that names a pid.
type pidFile struct {
	pid     int
	written int64
}

// Restart begins another search of the home. Each lists the processes at most once, and not for a file that the last found orphaned.
func (r *PIDResolver) Restart() {
	r.table = proc.PIDTable{}
	r.oldOrphans = r.orphans
	r.orphans = nil
}

// Find returns the processes that know themselves by pid and that wrote accepts. If one outside any container does, it is the only one.
// written is a time that changes whenever another process writes the file.
func (r *PIDResolver) Find(pid int, written time.Time, wrote func(proc.Process) bool) []proc.Process {
	p, err := proc.Outside(pid)
	if err == nil && wrote(p) {
		return []proc.Process{p}
	}
	file := pidFile{pid: pid, written: written.UnixNano()}
	if !r.oldOrphans[file] {
		found := slices.DeleteFunc(r.Contained(pid), func(p proc.Process) bool { return !wrote(p) })
		if len(found) > 0 {
			return found
		}
	}
	if r.orphans == nil {
		r.orphans = map[pidFile]bool{}
	}
	r.orphans[file] = true
	return nil
}

// Contained lists the containers' processes that have an inner pid, run the CLI, and use this home.
func (r *PIDResolver) Contained(innerPID int) []proc.Process {
	return slices.DeleteFunc(r.table.Contained(innerPID), func(p proc.Process) bool {
		match, _ := r.Rules.Process.Runs(proc.Args(p.PID))
		return match == rules.NoMatch || !samefile.Paths(HomeOf(p.PID, r.Rules, ""), r.Home)
	})
}

// SharesPID reports whether the CLI in another container has the agent's inner pid and its home.
// A file that is named for that pid may then hold the other's words.
func (a Agent) SharesPID(cli *rules.Set) bool {
	if a.InnerPID == 0 {
		return false
	}
	resolver := PIDResolver{Rules: cli, Home: a.Home}
	return slices.ContainsFunc(resolver.Contained(a.InnerPID), func(p proc.Process) bool { return p.PID != a.PID })
}
