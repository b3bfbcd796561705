package pulse

import "time"

// The rhythm of looks. docs/architecture.md gives the reasons.
const (
	// settle lets a quiet terminal finish the frame that woke us.
	settle = 10 * time.Millisecond
	// tick is how often busy terminals are checked, and slowTick where all show dialogs or would tell of one.
	tick     = 75 * time.Millisecond
	slowTick = 500 * time.Millisecond
	// pause is the silence after which a busy terminal is looked at.
	pause = 140 * time.Millisecond
	// A burst is a tick's output too large for a spinner. It earns a look once in burstGap.
	burst    = 512
	burstGap = 2 * time.Second
	// A terminal that may be about to show a dialog is checked every keenTick for keenFor, with keenGap between looks.
	// A CLI may hold a dialog back for a second after the last key.
	keenTick = 20 * time.Millisecond
	keenGap  = 55 * time.Millisecond
	keenFor  = 1100 * time.Millisecond
	// All terminals together earn one such look in keenCost, and can save up keenSavings.
	keenCost    = 500 * time.Millisecond
	keenSavings = 30 * keenCost
	// beat is the longest that new output goes unseen. All terminals share it, so one look serves them all.
	beat = time.Second
	// calm is the silence after which a terminal is quiet again.
	calm = 1500 * time.Millisecond
	// pollEvery is the beat for terminals whose writes the system does not report.
	pollEvery = 500 * time.Millisecond
)

// rhythm decides when a busy terminal is worth a look.
type rhythm struct {
	wrote, burst time.Time
	looked, keen time.Time // when it was last looked at, and until when a dialog is expected
	unseen       bool      // it has written since the last look
	dialog       bool      // it shows a dialog, whose blinking is no pause
	told         bool      // its program would tell of a dialog
}

// show notes whether a look found a dialog. The looks that led to one cost nothing, since each needs a person's answer.
func (r *rhythm) show(dialog bool, p *purse) {
	if dialog != r.dialog {
		r.dialog, r.burst, *p = dialog, time.Time{}, purse{}
	}
	if dialog {
		r.keen = time.Time{}
	}
}

// next is how soon to step again.
func (r *rhythm) next(now time.Time) time.Duration {
	switch {
	case now.Before(r.keen):
		return keenTick
	case r.dialog, r.told:
		return slowTick
	}
	return tick
}

// purse rations the looks for expected dialogs, most of which never come. Its zero value is full.
type purse struct{ emptied time.Time }

func (p *purse) spend(now time.Time) bool {
	saved := min(now.Sub(p.emptied), keenSavings)
	if saved >= keenCost {
		p.emptied = now.Add(keenCost - saved)
	}
	return saved >= keenCost
}

// step takes one tick's news: whether it wrote, and how many bytes if that is known.
func (r *rhythm) step(now time.Time, wrote bool, bytes int64, onBeat bool, p *purse) (look, quiet bool) {
	if wrote {
		r.wrote, r.unseen = now, true
	}
	silence := now.Sub(r.wrote)
	bursting := wrote && bytes > burst && now.Sub(r.burst) >= burstGap
	if bursting {
		r.burst = now
	}
	if look = r.unseen && (onBeat || bursting || silence >= pause && !r.dialog || r.looksKeenly(now, p)); look {
		r.looked = now
	}
	// A burst may be half a frame, so it leaves the terminal unseen.
	r.unseen = r.unseen && (!look || bursting)
	return look, silence >= calm && !r.unseen
}

// looksKeenly reports whether an expected dialog earns a look now, and pays for it.
func (r *rhythm) looksKeenly(now time.Time, p *purse) bool {
	return now.Before(r.keen) && now.Sub(r.looked) >= keenGap && p.spend(now)
}
