package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/lazy"
)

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
