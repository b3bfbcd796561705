package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

const (
	// countDelay is how long after a file has grown the system may take to count that towards its writer.
	countDelay = 150 * time.Millisecond
	// enoughBytes is the most that a process must have written to pass for a file's writer. Not every
	// way of filling a file is counted, but a CLI that takes a turn also draws more than this.
	enoughBytes = 512
	// drawsBefore and drawsAfter bound the time around a write in which its writer is seen at work on its screen.
	// The second allows for a pane that is polled.
	drawsBefore = 300 * time.Millisecond
	drawsAfter  = 1500 * time.Millisecond
)

// Authorship tells which files of a folder a process cannot have written, for a CLI whose transcripts name
// no process: one that was silent while a file grew is not that file's writer. Linux counts all the bytes that
// a process writes. Where there is no such count, the process's screen tells whether it was silent.
type Authorship struct {
	// Written returns the count, or 0 if it is not known.
	Written func() int64
	// Active is [Agent.Active]. It may be nil.
	Active func() (time.Time, bool)
	// Unshown reports whether a file holds nothing that its writer would have drawn. It may be nil.
	Unshown func(path string) bool

	// lastCount is the count from just before the last look, and files is nil before the first.
	lastCount int64
	files     map[string]*growth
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

// The verdicts.
const (
	// Unseen means that the file has not been seen to grow.
	Unseen Writer = iota
	// Possible means that the process was not silent meanwhile, although it may only have written to its terminal.
	Possible
	// Pending means that the process seems to have been silent, and will be [Possible] or [RuledOut] in a moment.
	Pending
	// RuledOut means that another process wrote it.
	RuledOut
)

// growth follows one file.
type growth struct {
	// The process's count was written, or more, when the file had size.
	size, written int64
	writer        Writer
	// due is when a pending growth, to pendingState, is judged.
	due          time.Time
	pendingState FileState
	// score rises with each growth that may be the process's, and falls twice as fast with each that is not.
	score int
}

// FileState is what a look finds of a file.
type FileState struct {
	Size     int64
	Modified time.Time
}

// activityTest says whether a process was active while a file grew.
type activityTest struct {
	wasActive func(g *growth, to FileState) bool
	// delay is how long after the growth its answer may still change.
	delay time.Duration
}

func byBytesWritten(count int64) activityTest {
	wasActive := func(g *growth, to FileState) bool { return count-g.written >= min(to.Size-g.size, enoughBytes) }
	return activityTest{wasActive: wasActive, delay: countDelay}
}

func byScreen(active time.Time) activityTest {
	wasActive := func(_ *growth, to FileState) bool { return to.Modified.Sub(active) <= drawsBefore }
	return activityTest{wasActive: wasActive, delay: drawsAfter}
}

// Observe looks at the files of a folder. To be exact it must also be called after the process has drawn on its screen.
// It returns when a [Pending] growth is due to be judged, or zero.
func (a *Authorship) Observe(folder string, now time.Time) (recheck time.Time) {
	return a.ObserveFiles(func() map[string]FileState { return statesIn(folder) }, now)
}

// ObserveFiles is [Authorship.Observe] for the files, or whatever else grows, that list returns by name.
func (a *Authorship) ObserveFiles(list func() map[string]FileState, now time.Time) (recheck time.Time) {
	before := a.Written()
	states := list()
	after := a.Written()
	counted := before != 0 && after != 0
	test, found := a.activityTest(counted, after)
	if !found {
		a.files = nil
		return time.Time{}
	}
	files := make(map[string]*growth, len(states))
	for path, state := range states {
		g := a.files[path]
		switch {
		case a.files == nil:
			g = &growth{size: state.Size}
		case g == nil:
			g = &growth{written: a.lastCount}
		}
		if !counted && state.Size > g.size && a.Unshown != nil && a.Unshown(path) {
			g.size = state.Size
		}
		g.judge(state, test, now)
		if g.writer == Pending && Upcoming(g.due, now) {
			recheck = attention.Earliest(recheck, g.due)
		} else {
			g.size = state.Size
			g.written = before
		}
		files[path] = g
	}
	a.files = files
	a.lastCount = before
	return recheck
}

// activityTest returns the best test that the system allows, if it allows any.
func (a *Authorship) activityTest(counted bool, count int64) (activityTest, bool) {
	if counted {
		return byBytesWritten(count), true
	}
	if a.Active == nil {
		return activityTest{}, false
	}
	active, watched := a.Active()
	return byScreen(active), watched
}

// judge updates what the file's growth says of the process.
func (g *growth) judge(state FileState, test activityTest, now time.Time) {
	if g.writer == Pending {
		state = g.pendingState
	}
	if state.Size <= g.size {
		return
	}
	switch {
	case test.wasActive(g, state):
		g.writer = Possible
		g.score = min(g.score+1, 2)
	case g.writer != Pending:
		g.writer = Pending
		g.pendingState = state
		g.due = now.Add(test.delay)
	case !Upcoming(g.due, now):
		g.writer = RuledOut
		g.score = max(g.score-2, -2)
	}
}

func statesIn(folder string) map[string]FileState {
	entries, _ := os.ReadDir(folder) // missing is empty
	states := make(map[string]FileState, len(entries))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() {
			states[filepath.Join(folder, entry.Name())] = FileState{Size: info.Size(), Modified: info.ModTime()}
		}
	}
	return states
}

// CanTell reports whether the last look could tell if the process was silent.
func (a *Authorship) CanTell() bool { return a.files != nil }

// Of returns what a file's latest growth says.
func (a *Authorship) Of(path string) Writer {
	g := a.files[path]
	if g != nil {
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

// Exclusions lists the files whose latest growth a process is ruled out for. It can be an entry of a [Peers].
type Exclusions string

// Exclusions returns the files that the process is ruled out for.
func (a *Authorship) Exclusions() Exclusions {
	var paths []string
	for path, g := range a.files {
		if g.writer == RuledOut {
			paths = append(paths, path+"\x00")
		}
	}
	slices.Sort(paths)
	return Exclusions(strings.Join(paths, ""))
}

// Covers reports whether the list has a file.
func (e Exclusions) Covers(path string) bool { return strings.Contains(string(e), path+"\x00") }
