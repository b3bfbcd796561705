package provider

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/tail"
)

// Look reads a CLI's files once, and returns what to wait for before they are read again.
type Look func(ctx context.Context, up Wakeup) (Wait, error)

// Wakeup is what a [Look] is told.
type Wakeup struct {
	Now time.Time
	// Title is the newest that [Wait.Titles] has delivered, for this look or an earlier one.
	Title string
	// Note is the one that caused this look, or nil.
	Note *report.Note
	// Written tells what has changed in the folders among [Wait.Paths] since the last look.
	Written tail.Written
}

// Wait lists what calls for another look. The first of them to happen ends the wait.
type Wait struct {
	// Paths are the files and folders whose change matters.
	Paths []string
	// Deadline is when time alone may change the result, or zero.
	Deadline time.Time
	// Exits are processes whose death matters, since a killed one changes no file.
	Exits []session.Key
	// Signal is notified by another goroutine.
	Signal <-chan struct{}
	// Redrawn, Titles and Notes are the [Agent]'s channels, for a look that uses them.
	Redrawn <-chan struct{}
	Titles  <-chan string
	Notes   <-chan *report.Note
}

// AddPaths adds files or folders.
func (w *Wait) AddPaths(paths ...string) { w.Paths = append(w.Paths, paths...) }

// AddDeadline keeps the earlier of two deadlines. A zero time is none.
func (w *Wait) AddDeadline(at time.Time) { w.Deadline = attention.Earliest(w.Deadline, at) }

// Add adds the paths, deadline and exits of other.
func (w *Wait) Add(other Wait) {
	w.AddPaths(other.Paths...)
	w.AddDeadline(other.Deadline)
	w.Exits = append(w.Exits, other.Exits...)
}

// longestDelay is more than any record is given to be followed by the next.
const longestDelay = 20 * time.Second

// Upcoming reports whether a deadline of some seconds is still to come.
// One further off dates from before the clock was set back, and counts as passed.
func Upcoming(deadline, now time.Time) bool {
	return now.Before(deadline) && deadline.Sub(now) <= longestDelay
}

// Loop calls look, and again whenever its wait ends. It returns when ctx ends or look fails.
func Loop(ctx context.Context, files *tail.Watcher, look Look) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sub := files.Subscribe()
	defer sub.Close()
	awaited := map[session.Key]bool{}
	exited := make(chan session.Key)
	var wakeup Wakeup
	for {
		wakeup.Now = time.Now()
		wakeup.Written = sub.TakeWritten()
		wait, err := look(ctx, wakeup)
		if err != nil {
			return err
		}
		wakeup.Note = nil
		sub.Watch(wait.Paths...)
		for _, key := range wait.Exits {
			if !awaited[key] {
				awaited[key] = true
				go announceExit(ctx, key, exited)
			}
		}
		var due <-chan time.Time
		if !wait.Deadline.IsZero() {
			due = time.After(time.Until(wait.Deadline))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case key := <-exited:
			delete(awaited, key)
		case <-sub.C:
		case <-wait.Signal:
		case <-wait.Redrawn:
		case wakeup.Title = <-wait.Titles:
		case wakeup.Note = <-wait.Notes:
		case <-due:
		}
	}
}

// FindLoop is the [Loop] of a [Finder]. It calls found with the first result of list, and with each that differs from the last.
func FindLoop(ctx context.Context, files *tail.Watcher, list func(now time.Time) ([]Found, Wait), found func([]Found)) error {
	var last []Found
	first := true
	return Loop(ctx, files, func(_ context.Context, up Wakeup) (Wait, error) {
		next, wait := list(up.Now)
		if first || !slices.Equal(next, last) {
			first = false
			last = next
			found(next)
		}
		return wait, nil
	})
}

func announceExit(ctx context.Context, key session.Key, exited chan<- session.Key) {
	if proc.Wait(ctx, key) == nil {
		select {
		case exited <- key:
		case <-ctx.Done():
		}
	}
}
