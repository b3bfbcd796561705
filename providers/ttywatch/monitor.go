// Package ttywatch says when a terminal is worth reading, from the timing of its
// writes. It never reads or opens a terminal, and sleeps while all are quiet.
package ttywatch

import (
	"context"
	"sync"
	"time"

	"agentdeck/core/wake"
)

// listEvery is how often terminals may have come or gone, where the system does not tell.
const listEvery = 2 * time.Second

// Monitor watches terminals. Its methods are safe for concurrent use.
type Monitor struct {
	// Changed is notified when a terminal may have been made, or a watched one removed.
	Changed wake.Signal

	kernel    *kernel     // nil where the system reports no writes
	startTick wake.Signal // a terminal needs a check soon

	mu        sync.Mutex // guards the rest, and each Terminal
	terminals map[*Terminal]bool
	active    map[*Terminal]bool // busy or polled
	// lastScheduled is when a shared read was last due, and lastForDialogs when one was that takes in dialogs too.
	lastScheduled, lastForDialogs time.Time
	budget                        *budget
}

// New returns a monitor that works until ctx ends.
func New(ctx context.Context) *Monitor {
	m := newMonitor(openKernel())
	go m.run(ctx)
	if m.kernel != nil {
		go m.kernel.listen(m.quietWrote, m.Changed.Notify, m.removed)
	}
	return m
}

func newMonitor(k *kernel) *Monitor {
	return &Monitor{
		Changed:   wake.NewSignal(),
		kernel:    k,
		startTick: wake.NewSignal(),
		terminals: map[*Terminal]bool{},
		active:    map[*Terminal]bool{},
		budget:    newBudget(),
	}
}

// Add watches the terminal at path. It calls notify when that is worth reading.
// notify must not block or call the monitor.
func (m *Monitor) Add(path string, notify func()) *Terminal {
	return m.add(&Terminal{m: m, path: path, notify: notify})
}

// AddReported is like [Monitor.Add], for a terminal whose owner calls [Terminal.Wrote].
func (m *Monitor) AddReported(notify func()) *Terminal {
	return m.add(&Terminal{m: m, reported: true, notify: notify})
}

func (m *Monitor) add(t *Terminal) *Terminal {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.terminals[t] = true
	t.setBusy(true) // its program has probably only just started
	t.lastWrite = time.Now()
	return t
}

// removed takes the kernel's word that a terminal is gone. Most are none that we watch.
func (m *Monitor) removed(path string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for t := range m.terminals {
		if t.path == path {
			m.Changed.Notify()
		}
	}
}

// quietWrote takes the kernel's word of a write to a quiet terminal.
func (m *Monitor) quietWrote(watch int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for t := range m.terminals {
		if !t.busy && t.watch == watch {
			t.becomeBusy()
		}
	}
}

func (m *Monitor) run(ctx context.Context) {
	defer m.close()
	var list <-chan time.Time
	if m.kernel == nil {
		list = time.Tick(listEvery)
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	due := time.Now() // zero while the timer is stopped
	for {
		select {
		case <-ctx.Done():
			return
		case <-list:
			m.Changed.Notify()
		case <-m.startTick:
			soon := time.Now().Add(settle)
			if due.IsZero() || due.After(soon) {
				due = soon
				timer.Reset(settle)
			}
		case now := <-timer.C:
			due = time.Time{}
			wait := m.step(now)
			if wait > 0 {
				due = now.Add(wait)
				timer.Reset(wait)
			}
		}
	}
}

// step checks the active terminals, and returns how long until it must again, or 0.
func (m *Monitor) step(now time.Time) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	activities := m.kernel.drain()
	var due schedule
	if now.Sub(m.lastScheduled) >= readEvery {
		due.output = true
		m.lastScheduled = now
	}
	if due.output && now.Sub(m.lastForDialogs) >= readDialogEvery {
		due.dialogs = true
		m.lastForDialogs = now
	}
	var wait time.Duration
	for t := range m.active {
		next := t.check(now, activities[t.watch], due)
		if next > 0 && (wait == 0 || next < wait) {
			wait = next
		}
	}
	return wait
}

func (m *Monitor) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kernel.close()
}
