package caller

import (
	"encoding/json"
	"os"
	"slices"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/atomicfile"
	"agentdeck/providers/proc"
)

// maxSpans is how many a [ForegroundLog] keeps.
const maxSpans = 256

// halfTick keeps out of a span what started in the same tick of the kernel's clock as its agent, such as the script that ran it.
const halfTick = 5 * time.Millisecond

// span is a time for which an agent held the foreground of a terminal. The
// person's shell can start nothing meanwhile, so what starts there is the agent's.
type span struct {
	Provider string `json:"provider"`
	PID      int    `json:"pid"`
	Start    int64  `json:"start"`
	// Session, TTY and Variables are the three ways in which a process can show that it came from the terminal.
	Session   int    `json:"session"`
	TTY       string `json:"tty,omitempty"`
	Variables string `json:"variables,omitempty"`
	// Environment takes the place of Variables in a terminal that sets none.
	Environment environment `json:"environment,omitzero"`

	From time.Time `json:"from"`
	// Until is zero while the span lasts.
	Until time.Time `json:"until,omitzero"`
}

func newSpan(p proc.Process, provider string) span {
	s := span{
		Provider: provider, PID: p.PID, Start: p.Start,
		Session: p.Session, TTY: p.TTY, Variables: terminalDigest(p.PID),
		From: p.Started.Round(0).Add(halfTick),
	}
	if s.Variables == "" {
		s.Environment = environmentOf(p.PID)
	}
	return s
}

// wallClock returns the time with no monotonic reading. That clock stands still while
// the machine sleeps, so by it a process would later seem to have started before its span.
func wallClock() time.Time { return time.Now().Round(0) }

func (s span) key() session.Key { return session.Key{Host: session.Local, PID: s.PID, Start: s.Start} }

func (s span) covers(t time.Time) bool {
	return !t.Before(s.From) && (s.Until.IsZero() || t.Before(s.Until))
}

// ForegroundLog remembers which agent held which terminal, and when, so that what an agent has left
// running is still known for an agent's after its end. It is safe for concurrent use, and nil is an empty one.
type ForegroundLog struct {
	path   string
	saving sync.Mutex // orders the writes

	mu    sync.Mutex // guards the rest
	spans []span     // oldest first
	saved bool       // the file has all that was noted
}

// ReadForegroundLog returns the log that is kept in a file, which need not exist.
func ReadForegroundLog(path string) *ForegroundLog {
	l := &ForegroundLog{path: path}
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &l.spans) // without it, agents that still run are found again
	booted := proc.FirstStart()
	l.spans = slices.DeleteFunc(l.spans, func(s span) bool { return s.From.Before(booted) }) // no process outlives a reboot
	return l
}

// Note records whether an agent holds its terminal now, and reports whether that is news.
func (l *ForegroundLog) Note(p proc.Process, provider string, holds bool) bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	own := func(s span) bool { return s.key() == p.Key() }
	open := slices.IndexFunc(l.spans, func(s span) bool { return own(s) && s.Until.IsZero() })
	if holds == (open >= 0) {
		return false
	}
	l.saved = false
	if !holds {
		l.spans[open].Until = wallClock()
		return true
	}
	s := newSpan(p, provider)
	if slices.ContainsFunc(l.spans, own) { // it is back from the background
		s.From = wallClock()
	}
	l.spans = append(l.spans, s)
	oldest := slices.IndexFunc(l.spans, func(s span) bool { return !s.Until.IsZero() })
	if oldest >= 0 && len(l.spans) > maxSpans {
		l.spans = slices.Delete(l.spans, oldest, oldest+1)
	}
	return true
}

// all returns the spans, after it has closed those of agents whose end went unseen.
func (l *ForegroundLog) all() []span {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.spans {
		s := &l.spans[i]
		if s.Until.IsZero() && !proc.Alive(s.key()) {
			s.Until = wallClock()
			s.TTY = "" // another terminal may have got the device since
		}
	}
	return slices.Clone(l.spans)
}

// Save writes the file, unless another call has done so since the last news.
func (l *ForegroundLog) Save() error {
	if l == nil {
		return nil
	}
	l.saving.Lock()
	defer l.saving.Unlock()
	wasSaved := l.setSaved(true) // before the write, so that news during it is saved again
	if wasSaved {
		return nil
	}
	err := l.write()
	if err != nil {
		l.setSaved(false)
	}
	return err
}

func (l *ForegroundLog) setSaved(saved bool) (was bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	was = l.saved
	l.saved = saved
	return was
}

// write replaces the file in one step. It is not synced, since it means nothing after a reboot.
func (l *ForegroundLog) write() error {
	data, err := json.Marshal(l.all())
	if err != nil {
		return err
	}
	if err := os.WriteFile(l.path+".new", data, 0o600); err != nil {
		return err
	}
	return atomicfile.Rename(l.path+".new", l.path)
}

// Restore writes the file again if it was deleted.
func (l *ForegroundLog) Restore() error {
	if l == nil {
		return nil
	}
	if _, err := os.Stat(l.path); err == nil {
		return nil
	}
	l.setSaved(false)
	return l.Save()
}
