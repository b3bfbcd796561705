package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

const (
	// countDelay is how long after a file has grown the system may take to count that towards its writer.
	countDelay = 150 * time.Millisecond
	// enough is the most that a process must have written to pass for a file's writer. Not every
	// way of filling a file is counted, but a CLI that takes a turn also draws more than this.
	enough = 512
)

// Authorship tells which files of a folder a process cannot have written, for a CLI whose transcripts name
// no process. The system counts all the bytes that a process writes, so one that was silent while a file grew
// is not that file's writer. Only Linux gives the count; elsewhere nothing is ruled out. Its zero value is ready to use.
type Authorship struct {
	// Written returns the count, or 0 if it is not known.
	Written func() int64

	// floor is the count from just before the last look, and files is nil before the first.
	floor int64
	files map[string]*growth
}

// WrittenBy returns the [Authorship.Written] of a process.
func WrittenBy(key session.Key) func() int64 {
	return func() int64 {
		if _, err := proc.Again(key); err != nil {
			return 0
		}
		return proc.Written(key.PID)
	}
}

// Writer is what a file's latest growth says of the process.
type Writer uint8

// What it can say.
const (
	// Unseen means that the file has not been seen to grow.
	Unseen Writer = iota
	// Possible means that the process wrote enough meanwhile, be it to that file or to its terminal.
	Possible
	// Pending means that it seems not to have, and will be [Possible] or [RuledOut] in a moment.
	Pending
	// RuledOut means that another process wrote it.
	RuledOut
)

// growth follows one file.
type growth struct {
	// The process's count was written, or more, when the file had size.
	size, written int64
	writer        Writer
	// due is when a pending growth, to doubted bytes, is judged.
	due     time.Time
	doubted int64
	// score rises with each growth that may be the process's, and falls twice as fast with each that is not.
	score int
}

// Observe looks at the files of a folder. To be exact it must also be called after the process has drawn on its screen.
func (a *Authorship) Observe(folder string, now time.Time, alarm *Alarm) {
	before := a.Written()
	sizes := sizesIn(folder)
	after := a.Written()
	if before == 0 || after == 0 {
		a.files = nil
		return
	}
	files := make(map[string]*growth, len(sizes))
	for path, size := range sizes {
		g := a.files[path]
		switch {
		case a.files == nil:
			g = &growth{size: size}
		case g == nil:
			g = &growth{written: a.floor}
		}
		if g.judge(size, after, now, alarm) {
			g.size, g.written = size, before
		}
		files[path] = g
	}
	a.files, a.floor = files, before
}

// judge weighs the file's growth against the process's count, and reports whether that is settled.
func (g *growth) judge(size, count int64, now time.Time, alarm *Alarm) bool {
	if g.writer == Pending {
		size = g.doubted
	}
	switch {
	case size <= g.size:
	case count-g.written >= min(size-g.size, enough):
		g.writer, g.score = Possible, min(g.score+1, 2)
	case g.writer != Pending:
		g.writer, g.doubted, g.due = Pending, size, now.Add(countDelay)
		return !alarm.Before(g.due, now)
	case alarm.Before(g.due, now):
		return false
	default:
		g.writer, g.score = RuledOut, max(g.score-2, -2)
	}
	return true
}

func sizesIn(folder string) map[string]int64 {
	entries, _ := os.ReadDir(folder) // missing is empty
	sizes := make(map[string]int64, len(entries))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			sizes[filepath.Join(folder, entry.Name())] = info.Size()
		}
	}
	return sizes
}

// Of returns what a file's latest growth says.
func (a *Authorship) Of(path string) Writer {
	if g := a.files[path]; g != nil {
		return g.writer
	}
	return Unseen
}

// Foreign reports whether a file is, on the whole, another's. It stays so although the process once happens
// to draw while the file grows, and its own stays its own although another process once adds to it.
func (a *Authorship) Foreign(path string) bool {
	g := a.files[path]
	return g != nil && g.score < 0
}

// Denial names the files whose latest growth a process is ruled out for. It can be an entry of a [Roster].
type Denial string

// Denial returns the process's.
func (a *Authorship) Denial() Denial {
	var paths []string
	for path, g := range a.files {
		if g.writer == RuledOut {
			paths = append(paths, path+"\x00")
		}
	}
	slices.Sort(paths)
	return Denial(strings.Join(paths, ""))
}

// Covers reports whether the denial names a file.
func (d Denial) Covers(path string) bool { return strings.Contains(string(d), path+"\x00") }
