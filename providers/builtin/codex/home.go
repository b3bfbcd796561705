package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// home is the folder where Codex keeps its files.
type home string

func (h home) join(names ...string) string { return filepath.Join(string(h), filepath.Join(names...)) }

func (h home) socket() string  { return h.join("app-server-control", "app-server-control.sock") }
func (h home) pidFile() string { return h.join("app-server-daemon", "daemon.pid") }
func (h home) locks() string   { return h.join("thread-writer-locks") }
func (h home) index() string   { return h.join("session_index.jsonl") }

// daemon returns the process that the pid file names. One in a container writes its inner pid there.
func (h home) daemon(cli *rules.Set) (proc.Process, error) {
	data, err := tail.ReadFile(h.pidFile())
	if err != nil {
		return proc.Process{}, err
	}
	pid := int(gjson.GetBytes(data, "pid").Int())
	resolver := provider.PIDResolver{Rules: cli, Home: string(h)}
	for _, p := range resolver.Contained(pid) {
		if isDaemon(proc.Args(p.PID)) {
			return p, nil
		}
	}
	return proc.Outside(pid)
}

func isDaemon(args []string) bool { return slices.Contains(args, "--managed-daemon") }

// socketOf returns the path at which to dial a daemon. The home has only a link, whose own
// path may be too long for a socket. It leads into a temporary folder, which may be a container's.
func (h home) socketOf(daemon int) string {
	target, err := os.Readlink(h.socket())
	if err != nil {
		return h.socket()
	}
	if !filepath.IsAbs(target) {
		return filepath.Join(filepath.Dir(h.socket()), target)
	}
	return proc.ThroughRoot(daemon, target)
}

// loaded returns when a thread was last started or resumed, or zero if it is not loaded.
func (h home) loaded(id string) time.Time {
	info, err := os.Stat(filepath.Join(h.locks(), id+".lock"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var heldFile = lazy.Regexp(`^(?:rollout-.*-)?(` + uuidPattern + `)(?:_` + uuidPattern + `)?\.(?:lock|jsonl)$`)

// held lists the threads whose lock a process has open, or whose rollout it writes. It may be reading any other.
func (h home) held(pid int) []thread {
	root, err := filepath.EvalSymlinks(string(h))
	if err != nil {
		return nil
	}
	var threads []thread
	written := proc.OpenForWriting(pid)
	for _, file := range proc.OpenFiles(pid) {
		m := heldFile().FindStringSubmatch(filepath.Base(file))
		isRollout := strings.HasSuffix(file, ".jsonl") && slices.Contains(written, file)
		isLock := filepath.Dir(file) == home(root).locks()
		if m == nil || !isRollout && !isLock {
			continue
		}
		i := slices.IndexFunc(threads, func(t thread) bool { return t.id == m[1] })
		if i < 0 {
			i = len(threads)
			threads = append(threads, thread{id: m[1]})
		}
		if isRollout {
			threads[i].path = file
		}
	}
	return threads
}

// lockers lists those of the wanted processes that hold the lock of one of this home's threads.
func (h home) lockers(wanted func(pid int) bool) []int {
	locks, err := filepath.EvalSymlinks(h.locks())
	if err != nil || !proc.TellsOpenFiles {
		return nil
	}
	return slices.DeleteFunc(proc.MayHoldLocks(), func(pid int) bool {
		return !wanted(pid) || !slices.ContainsFunc(proc.OpenFiles(pid), func(file string) bool { return filepath.Dir(file) == locks })
	})
}

// justLocked reports whether a lock file is so new that it may not be locked yet.
func (h home) justLocked() bool {
	info, err := os.Stat(h.locks())
	return err == nil && time.Since(info.ModTime()).Abs() < lockDelay
}

// loadedThreads lists the threads that have a lock file. One that a killed process left stays.
func (h home) loadedThreads() []string {
	entries, _ := os.ReadDir(h.locks()) // no folder, no threads
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".lock"); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
