package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// maxUnreadable is how long a status file may be unreadable before its last good reading is dropped.
// It is rewritten in place, so it can be met half written, and is removed just before an exit.
const maxUnreadable = time.Second

// statusFile is the last good reading of one file.
type statusFile struct {
	status
	unreadableSince time.Time
}

// registry reads the folder of status files.
type registry struct {
	resolver provider.PIDResolver
	dir      string
	files    map[string]statusFile
}

func newRegistry(cli *rules.Set, home string) *registry {
	return &registry{resolver: provider.PIDResolver{Rules: cli, Home: home}, dir: filepath.Join(home, "sessions"), files: map[string]statusFile{}}
}

func (r *registry) path(pid int) string { return filepath.Join(r.dir, strconv.Itoa(pid)+".json") }

// read returns the zero status if pid has no usable file. While the last good reading stands in, it also returns until when.
func (r *registry) read(pid int, now time.Time) (s status, expires time.Time) {
	path := r.path(pid)
	data, err := tail.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err == nil {
		r.files[path] = statusFile{status: s}
		return s, time.Time{}
	}
	f := r.files[path]
	if f.unreadableSince.IsZero() {
		f.unreadableSince = now
		r.files[path] = f
	}
	expires = f.unreadableSince.Add(maxUnreadable)
	if provider.Upcoming(expires, now) {
		return f.status, expires
	}
	return status{}, time.Time{}
}

// live is a status whose writer is running.
type live struct {
	status
	key session.Key
}

// all lists the running processes. The folder also holds keys, which are never opened.
func (r *registry) all(now time.Time) ([]live, provider.Wait) {
	wait := provider.Wait{Paths: []string{r.dir}}
	entries, _ := os.ReadDir(r.dir) // no folder, no sessions
	old := r.files
	r.files = map[string]statusFile{}
	var all []live
	r.resolver.Restart()
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, err := strconv.Atoi(name)
		if !isJSON || err != nil {
			continue
		}
		r.files[r.path(pid)] = old[r.path(pid)]
		s, expires := r.read(pid, now)
		wait.AddDeadline(expires)
		wrote := func(p proc.Process) bool { return s.PID == pid && s.writtenBy(p.Key(), p.Started) }
		for _, p := range r.resolver.Find(pid, s.StartedAt.time(), wrote) {
			all = append(all, live{status: s, key: p.Key()})
		}
	}
	return all, wait
}
