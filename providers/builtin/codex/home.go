package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

// held lists the threads whose lock or rollout a process has open.
func (h home) held(pid int) []thread {
	root, err := filepath.EvalSymlinks(string(h))
	if err != nil {
		return nil
	}
	var threads []thread
	for _, file := range proc.OpenFiles(pid) {
		m := heldFile().FindStringSubmatch(filepath.Base(file))
		isRollout := strings.HasSuffix(file, ".jsonl")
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

// days lists the folders that may hold a thread's rollout. They are named for
// the day of its creation, in a time zone that need not be ours.
func (h home) days(id string) []string {
	born := created(id)
	if born.IsZero() {
		return nil
	}
	return h.daysAround(born)
}

// daysAround lists the folders of the days that it is, in one time zone or another, at a given time.
func (h home) daysAround(at time.Time) []string {
	var days []string
	for _, offset := range []time.Duration{-12 * time.Hour, 0, 14 * time.Hour} {
		days = append(days, h.join("sessions", at.UTC().Add(offset).Format("2006/01/02")))
	}
	return slices.Compact(days)
}

// rollout returns the path of the rollout that a thread writes, or "" if it has none yet.
func (h home) rollout(id string) string {
	all := h.rollouts(id)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}

// rollouts lists a thread's rollouts, oldest first. Each rewind starts another, in the folder of its own day.
func (h home) rollouts(id string) []string {
	if id == "" {
		return nil
	}
	var paths []string
	for _, day := range h.daysSince(id) {
		entries, _ := os.ReadDir(day) // a missing day is empty
		for _, entry := range entries {
			if strings.Contains(entry.Name(), id) && rolloutID(entry.Name()) == id {
				paths = append(paths, filepath.Join(day, entry.Name()))
			}
		}
	}
	// A name's time is local, but the ids that end the names are in order of creation.
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(lastID(a), lastID(b)) })
	return paths
}

// daysSince lists the folders of the days from a thread's creation on.
func (h home) daysSince(id string) []string {
	first := created(id).UTC().Add(-12 * time.Hour).Format("sessions/2006/01/02")
	names, _ := fs.Glob(os.DirFS(string(h)), "sessions/*/*/*") // the pattern is valid
	var days []string
	for _, name := range names {
		if name >= first {
			days = append(days, h.join(name))
		}
	}
	return days
}

// rolloutFile matches a rollout's name, which has the thread's id and, after a rewind, one of its own.
var rolloutFile = lazy.Regexp(`^rollout-.*-(` + uuidPattern + `)(?:_` + uuidPattern + `)?\.jsonl$`)

// rolloutID returns the thread that a rollout belongs to, or "" for any other file.
func rolloutID(path string) string {
	m := rolloutFile().FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return ""
	}
	return m[1]
}

// lastID returns the id that ends a rollout's name.
func lastID(path string) string {
	const idSize = 36
	path = strings.TrimSuffix(path, ".jsonl")
	return path[len(path)-idSize:]
}

// created returns the time in a thread's or turn's id, or zero if that is no version 7 UUID.
func created(id string) time.Time {
	if len(id) != 36 || id[14] != '7' {
		return time.Time{}
	}
	ms, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(ms)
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
