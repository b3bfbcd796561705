package ttywatch

import (
	"time"

	"golang.org/x/time/rate"
)

// docs/architecture.md gives the reasons for these times.
const (
	// settle lets a quiet terminal finish the frame that woke us.
	settle = 10 * time.Millisecond
	// tick is how often busy terminals are checked, and slowTick where all show dialogs or would tell of one.
	tick     = 75 * time.Millisecond
	slowTick = 500 * time.Millisecond
	// pause is the silence after which a busy terminal is read.
	pause = 140 * time.Millisecond
	// A burst is a tick's output too large for a spinner. It earns a read once in burstGap.
	burst    = 512
	burstGap = 2 * time.Second
	// A terminal that may be about to show a dialog is checked every fastTick for expectFor, with fastGap between reads.
	// A CLI may hold a dialog back for a second after the last key.
	fastTick  = 20 * time.Millisecond
	fastGap   = 55 * time.Millisecond
	expectFor = 1100 * time.Millisecond
	// All terminals together earn one such read in fastReadEvery, and can save up fastReadBurst.
	fastReadEvery = 500 * time.Millisecond
	fastReadBurst = 30
	// readEvery is the longest that new output goes unread. All terminals share one schedule, so that one call reads them all.
	readEvery = time.Second
	// A dialog that only blinks, and has had no key for this long, is read this often.
	readDialogEvery = 5 * time.Second
	// quietAfter is the silence after which a terminal is quiet again.
	quietAfter = 1500 * time.Millisecond
	// pollEvery is for terminals whose writes nothing reports.
	pollEvery = 500 * time.Millisecond
)

// budget rations the reads for expected dialogs, most of which never come.
type budget struct{ limiter *rate.Limiter }

func newBudget() *budget {
	b := new(budget)
	b.refill()
	return b
}

func (b *budget) refill() { b.limiter = rate.NewLimiter(rate.Every(fastReadEvery), fastReadBurst) }

// pacer decides when a busy terminal is worth reading.
type pacer struct {
	lastWrite, lastBurst, lastRead time.Time
	lastInput                      time.Time
	// expectUntil is until when a dialog is expected.
	expectUntil time.Time
	unread      bool // it has written since the last read
	dialog      bool // it shows a dialog, whose blinking is no pause
	selfReports bool // its program would tell of a dialog
}

// noteDialog notes whether a read found a dialog. The reads that led to one cost nothing, since each needs a person's answer.
func (p *pacer) noteDialog(dialog bool, b *budget) {
	if dialog != p.dialog {
		p.dialog = dialog
		p.lastBurst = time.Time{}
		b.refill()
	}
	if dialog {
		p.expectUntil = time.Time{}
	}
}

// interval is how soon to step again.
func (p *pacer) interval(now time.Time) time.Duration {
	switch {
	case now.Before(p.expectUntil):
		return fastTick
	case p.dialog, p.selfReports:
		return slowTick
	}
	return tick
}

// activity is what a terminal did during one tick.
type activity struct {
	wrote bool
	// bytes is how much it wrote, if that is known.
	bytes int64
	// input is set if its program may have read a key.
	input bool
}

// schedule says which of the reads that all terminals share are due.
type schedule struct{ output, dialogs bool }

// step takes one tick. It returns whether to read the screen now, and whether the terminal has stopped being busy.
func (p *pacer) step(now time.Time, a activity, due schedule, b *budget) (read, quiet bool) {
	if a.wrote {
		p.lastWrite = now
		p.unread = true
	}
	if a.input {
		p.lastInput = now
	}
	silence := now.Sub(p.lastWrite)
	bursting := a.wrote && a.bytes > burst && now.Sub(p.lastBurst) >= burstGap
	if bursting {
		p.lastBurst = now
	}
	read = p.unread && (bursting || p.isDue(now, due))
	if p.unread && !read && p.expectsDialog(now) {
		read = b.limiter.AllowN(now, 1)
	}
	if read {
		p.lastRead = now
		p.unread = bursting // a burst may be half a frame
	}
	return read, silence >= quietAfter && !p.unread
}

// isDue reports whether output that was no burst is to be read now.
func (p *pacer) isDue(now time.Time, due schedule) bool {
	silence := now.Sub(p.lastWrite)
	switch {
	case !p.dialog:
		return due.output || silence >= pause
	case now.Sub(p.lastInput) < readDialogEvery:
		return due.output
	}
	return due.dialogs || silence >= quietAfter
}

func (p *pacer) expectsDialog(now time.Time) bool {
	return now.Before(p.expectUntil) && now.Sub(p.lastRead) >= fastGap
}
