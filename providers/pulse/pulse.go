// Package pulse says when a terminal is worth a look, from the rhythm of its
// writes. It never reads or opens a terminal, and sleeps while all are quiet.
package pulse

import (
	"context"
	"sync"
	"time"

	"agentdeck/providers/proc"
)

// Monitor watches terminals. Its methods are safe for concurrent use.
type Monitor struct {
	// Changed receives when a terminal may have been made or removed.
	Changed chan struct{}

	kernel *kernel       // nil where the system reports no writes
	wake   chan struct{} // the ticking must start

	mu        sync.Mutex // guards the rest, and each Terminal
	terminals map[*Terminal]bool
	active    map[*Terminal]bool // busy or polled
	beat      time.Time
	purse     purse
}

// Terminal is one watched terminal.
type Terminal struct {
	m      *Monitor
	path   string
	notify func()

	watch   int // the kernel's handle, or 0 if it is polled
	busy    bool
	fresh   bool // it was quiet until just now
	writer  int  // the process whose output is measured
	written int64
	rhythm
}

// New returns a monitor that works until ctx ends.
func New(ctx context.Context) *Monitor {
	m := &Monitor{
		Changed: make(chan struct{}, 1), wake: make(chan struct{}, 1),
		terminals: map[*Terminal]bool{}, active: map[*Terminal]bool{},
	}
	m.kernel = openKernel()
	go m.run(ctx)
	if m.kernel != nil {
		go m.kernel.listen(m.stirred, func() { signal(m.Changed) })
	}
	return m
}

// Add watches the terminal at path. It calls notify when that is worth a look.
// notify must not block or call the monitor.
func (m *Monitor) Add(path string, notify func()) *Terminal {
	t := &Terminal{m: m, path: path, notify: notify}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.terminals[t] = true
	m.place(t, true) // its program has probably only just started
	t.wrote = time.Now()
	return t
}

// Scene is what a look found in a terminal.
type Scene struct {
	Writer int  // the process that paints it, or 0
	Dialog bool // it shows a dialog
	Told   bool // its program is at work, and would tell of a dialog
}

// Describe takes what the last look found.
func (t *Terminal) Describe(s Scene) {
	t.m.mu.Lock()
	defer t.m.mu.Unlock()
	if s.Told {
		s.Writer = 0 // bursts are of no interest
	}
	if s.Writer != t.writer {
		t.writer, t.written = s.Writer, proc.Written(s.Writer)
	}
	if t.dialog && !s.Dialog || t.told && !s.Told {
		signal(t.m.wake) // the tick may be a slow one
	}
	t.told = s.Told
	t.show(s.Dialog, &t.m.purse)
}

// Expect says that a dialog may be about to show, or no longer may.
func (t *Terminal) Expect(dialog bool) {
	t.m.mu.Lock()
	defer t.m.mu.Unlock()
	if t.keen = (time.Time{}); dialog {
		t.keen = time.Now().Add(keenFor)
		signal(t.m.wake)
	}
}

// Remove ends the watch.
func (t *Terminal) Remove() {
	m := t.m
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kernel.forget(t.watch, t.busy)
	delete(m.terminals, t)
	delete(m.active, t)
}

// place moves t to the busy or the quiet watch, with no gap between the two.
func (m *Monitor) place(t *Terminal, busy bool) {
	old, wasBusy := t.watch, t.busy
	t.watch, t.busy = m.kernel.watch(t.path, busy), busy
	m.kernel.forget(old, wasBusy)
	if busy || t.watch == 0 {
		m.active[t] = true
		signal(m.wake)
	} else {
		delete(m.active, t)
	}
}

// stirred takes a write to a quiet terminal.
func (m *Monitor) stirred(watch int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for t := range m.terminals {
		if !t.busy && t.watch == watch {
			t.fresh, t.wrote = true, time.Now()
			m.place(t, true)
		}
	}
}

func (m *Monitor) run(ctx context.Context) {
	defer m.close()
	var rescan <-chan time.Time
	if m.kernel == nil {
		rescan = time.Tick(2 * time.Second)
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	due := time.Now() // zero while the timer is stopped
	for {
		select {
		case <-ctx.Done():
			return
		case <-rescan:
			signal(m.Changed)
		case <-m.wake:
			if soon := time.Now().Add(settle); due.IsZero() || due.After(soon) {
				due = soon
				timer.Reset(settle)
			}
		case now := <-timer.C:
			due = time.Time{}
			if wait := m.step(now); wait > 0 {
				due = now.Add(wait)
				timer.Reset(wait)
			}
		}
	}
}

// step checks the active terminals, and returns how long until it must again, or 0.
func (m *Monitor) step(now time.Time) (wait time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	wrote := m.kernel.drain()
	onBeat := now.Sub(m.beat) >= beat
	if onBeat {
		m.beat = now
	}
	for t := range m.active {
		next := t.check(now, wrote[t.watch], onBeat)
		if wait == 0 || next > 0 && next < wait {
			wait = next
		}
	}
	return wait
}

// check returns how long until t must be checked again, or 0.
func (t *Terminal) check(now time.Time, wrote, onBeat bool) time.Duration {
	if t.watch == 0 {
		if now.Sub(t.wrote) >= pollEvery-settle {
			t.wrote = now
			t.notify()
		}
		return pollEvery
	}
	before := t.written
	if (wrote || t.fresh) && t.writer != 0 {
		t.written = proc.Written(t.writer)
	}
	look, quiet := t.step(now, wrote && !t.fresh, t.written-before, onBeat, &t.m.purse)
	if look || t.fresh {
		t.notify()
	}
	t.fresh = false
	if quiet {
		t.m.place(t, false)
		t.notify() // a program may have started in silence, or written as the watch moved
		return 0
	}
	return t.next(now)
}

func (m *Monitor) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kernel.close()
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
