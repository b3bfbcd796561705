package ttywatch

import (
	"time"

	"agentdeck/providers/proc"
)

// Terminal is one watched terminal.
type Terminal struct {
	m      *Monitor
	path   string
	notify func()

	watch int // the kernel's handle, or 0
	// reported is set if its owner tells of its writes, and pending if it has since the last check.
	reported, pending bool
	busy              bool
	justWoke          bool // it was quiet until just now
	writer            int  // the process whose output is measured
	written           int64
	pacer
}

// Content is what a read found in a terminal.
type Content struct {
	Writer      int  // the process that draws it, or 0
	Dialog      bool // it shows a dialog
	SelfReports bool // its program is at work, and would tell of a dialog
}

// Describe takes what the last read found.
func (t *Terminal) Describe(c Content) {
	t.m.mu.Lock()
	defer t.m.mu.Unlock()
	if c.SelfReports {
		c.Writer = 0 // bursts are of no interest
	}
	if c.Writer != t.writer {
		t.writer = c.Writer
		t.written = proc.Written(c.Writer)
	}
	leavesSlowTick := t.dialog && !c.Dialog || t.selfReports && !c.SelfReports
	if leavesSlowTick {
		t.m.startTick.Notify()
	}
	t.selfReports = c.SelfReports
	t.noteDialog(c.Dialog, t.m.budget)
}

// Expect says that a dialog may be about to show, or no longer may.
func (t *Terminal) Expect(dialog bool) {
	t.m.mu.Lock()
	defer t.m.mu.Unlock()
	if !dialog {
		t.expectUntil = time.Time{}
		return
	}
	t.expectUntil = time.Now().Add(expectFor)
	t.m.startTick.Notify()
}

// Wrote tells of output on a terminal from [Monitor.AddReported].
func (t *Terminal) Wrote() {
	t.m.mu.Lock()
	defer t.m.mu.Unlock()
	if t.busy {
		t.pending = true
	} else if t.m.terminals[t] {
		t.becomeBusy()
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

func (t *Terminal) polled() bool { return t.watch == 0 && !t.reported }

func (t *Terminal) becomeBusy() {
	t.justWoke = true
	t.lastWrite = time.Now()
	t.setBusy(true)
}

// setBusy moves t to the kernel's watch for busy or for quiet terminals, with no gap between the two.
func (t *Terminal) setBusy(busy bool) {
	m := t.m
	if !t.reported {
		old := t.watch
		t.watch = m.kernel.watch(t.path, busy)
		m.kernel.forget(old, t.busy)
	}
	t.busy = busy
	if !busy && !t.polled() {
		delete(m.active, t)
		return
	}
	m.active[t] = true
	m.startTick.Notify()
}

// check returns how long until t must be checked again, or 0.
func (t *Terminal) check(now time.Time, a activity, due schedule) time.Duration {
	if t.polled() {
		if now.Sub(t.lastWrite) >= pollEvery-settle {
			t.lastWrite = now
			t.notify()
		}
		return pollEvery
	}
	wrote := a.wrote || t.pending
	t.pending = false
	before := t.written
	if (wrote || t.justWoke) && t.writer != 0 {
		t.written = proc.Written(t.writer)
	}
	a.wrote = wrote && !t.justWoke
	a.bytes = t.written - before
	a.input = a.input || t.justWoke || t.reported // nothing tells of the keys in those
	read, quiet := t.step(now, a, due, t.m.budget)
	if read || t.justWoke {
		t.notify()
	}
	t.justWoke = false
	if quiet {
		t.setBusy(false)
		t.notify() // a program may have started in silence, or written as the watch moved
		return 0
	}
	return t.interval(now)
}
