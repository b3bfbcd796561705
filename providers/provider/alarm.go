package provider

import (
	"context"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/tail"
)

// Alarm gathers, during one look at a CLI's files, the reasons to look again.
type Alarm struct {
	// Paths are the files and folders whose change matters.
	Paths []string
	// At is the earliest deadline, if there is one.
	At time.Time
	// Exits are processes whose death matters, since a killed one changes no file.
	Exits []session.Key
	// Signal is news from another goroutine.
	Signal <-chan struct{}
	// Redrawn is the pane's.
	Redrawn <-chan struct{}
	// Titles are the pane's. Title is the newest of them, and lasts from look to look.
	Titles <-chan string
	Title  string
	// Notes are the integration's. Note is the one that caused this look, or nil.
	Notes <-chan report.Note
	Note  *report.Note
}

// longestDoubt is more than any record is given to be followed by the next.
const longestDoubt = 20 * time.Second

// Before is [Alarm.Until] for a deadline of some seconds. One further off dates from
// before the clock was set back, and has passed.
func (a *Alarm) Before(deadline, now time.Time) bool {
	return deadline.Sub(now) <= longestDoubt && a.Until(deadline, now)
}

// Until reports whether deadline is still to come, and if so asks for a look then.
func (a *Alarm) Until(deadline, now time.Time) bool {
	ahead := now.Before(deadline)
	if ahead && (a.At.IsZero() || deadline.Before(a.At)) {
		a.At = deadline
	}
	return ahead
}

// Again asks for another look at once.
func (a *Alarm) Again(now time.Time) { a.At = now }

// Loop calls look, and again each time that the alarm which it set goes off.
// It ends with ctx, or with an error from look.
func (a *Alarm) Loop(ctx context.Context, files *tail.Watcher, look func(ctx context.Context, now time.Time) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sub := files.Subscribe()
	defer sub.Close()
	waits := map[session.Key]bool{}
	exited := make(chan session.Key)
	var note *report.Note
	for {
		*a, note = Alarm{Title: a.Title, Note: note}, nil
		if err := look(ctx, time.Now()); err != nil {
			return err
		}
		sub.Watch(a.Paths...)
		for _, key := range a.Exits {
			if !waits[key] {
				waits[key] = true
				go announceExit(ctx, key, exited)
			}
		}
		var due <-chan time.Time
		if !a.At.IsZero() {
			due = time.After(time.Until(a.At))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case key := <-exited:
			delete(waits, key)
		case <-sub.C:
		case <-a.Signal:
		case <-a.Redrawn:
		case a.Title = <-a.Titles:
		case n := <-a.Notes:
			note = &n
		case <-due:
		}
	}
}

func announceExit(ctx context.Context, key session.Key, exited chan<- session.Key) {
	if proc.Wait(ctx, key) == nil {
		select {
		case exited <- key:
		case <-ctx.Done():
		}
	}
}

// Signal tells the reader of a channel with room for one to look again. Signals coalesce.
func Signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
