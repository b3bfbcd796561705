package turn

import (
	"cmp"
	"time"

	"agentdeck/core/session"
)

// Settle is how long an ending must last to be believed. A prompt that
// was typed ahead, a retry, or the tool call of a reply may follow it at once.
const Settle = 500 * time.Millisecond

// slowSettle takes the place of [Settle] while [Context.ShowsWork] is set.
const slowSettle = 10 * time.Second

// Context is what a provider knows of a conversation besides its [Log].
type Context struct {
	// Opened is when the process took the conversation up. What happened earlier is history.
	Opened time.Time
	// Prompted is when the CLI says that it last took a prompt, if it does. A log with nothing since then is behind.
	Prompted time.Time
	// Incomplete is set if records were skipped, so that a log with no turn proves nothing.
	Incomplete bool
	// Step is what an open turn is doing: its tool, and the states that allows. The zero value is plain running.
	Step session.Claim
	// ShowsWork is set while the screen does. A CLI may record a prompt that was typed ahead
	// only once its hooks have run, and until then nothing else tells of that.
	ShowsWork bool

	// Status is the CLI's own word on whether it works, if it gives one.
	Status session.Claim
	// StatusLeads is set if the status changes before the log is written, so that it is never out of date.
	StatusLeads bool
	// Lag is how long after the status has come to rest the record that ends the turn may still be written.
	Lag time.Duration
}

// Verdict is the state of a conversation, as claims for the ranking of evidence.
type Verdict struct {
	// Report is the status, or is withdrawn while the log shows it to be early or late.
	Report, Transcript session.Claim
	// Start and End bound the latest turn of the model. End is zero while it lasts.
	Start, End time.Time
	// Fresh is set if the conversation has had no turn since it was opened.
	Fresh bool
	// Recheck is when time alone may change the verdict, or zero.
	Recheck time.Time
}

// Judge decides the state of one conversation. Its zero value is ready to use.
type Judge struct {
	// working is set if the CLI's status has been busy since the last final verdict.
	working bool
}

// Decide returns the verdict at a given time.
func (j *Judge) Decide(l *Log, c Context, now time.Time) Verdict {
	c.Status.Source = session.Report
	if l.copied.After(c.Opened) {
		c.Opened = session.Rewound(l.copied, now)
	}
	d := decision{log: l, Context: c, now: now, worked: j.working, settle: Settle}
	if c.ShowsWork {
		d.settle = slowSettle
		d.Lag = max(c.Lag, slowSettle)
	}
	v := d.verdict()
	if d.busy() {
		j.working = true
	} else if v.Recheck.IsZero() {
		j.working = false
	}
	return v
}

// Final returns the verdict on a log to which nothing will be added. A reply that it ends with has finished its turn.
func (l *Log) Final(c Context) Verdict {
	if l.Replied() {
		c.Status = session.Claim{States: session.AtRest, At: l.last}
	}
	return new(Judge).Decide(l, c, l.last.Add(l.followUpWait+Settle))
}

// decision holds the inputs of one call of [Judge.Decide].
type decision struct {
	Context
	log    *Log
	now    time.Time
	worked bool // as [Judge.working]
	settle time.Duration
}

// resting reports whether the CLI's status says that it is not working.
func (d decision) resting() bool { return d.Status.States.Within(session.AtRest) }

// recordsMayFollow reports whether the status came to rest so lately that the turn's records may not be written yet.
func (d decision) recordsMayFollow() bool {
	return d.resting() && d.worked && d.within(d.Status.At, d.Lag)
}

// busy reports whether the CLI's status says that it is working or blocked.
func (d decision) busy() bool { return d.Status.States != 0 && d.Status.States&session.AtRest == 0 }

// within reports whether less than a delay has passed since an event. One from before the clock was set back is long past.
func (d decision) within(since time.Time, delay time.Duration) bool {
	return d.now.Before(since.Add(delay)) && !session.Ahead(since, d.now)
}

func (d decision) verdict() Verdict {
	switch l := d.log; {
	case d.Prompted.After(l.last) && d.Prompted.After(d.Opened):
		return d.unrecorded()
	case !l.begun || l.last.Before(d.Opened):
		return d.fresh()
	case l.Open():
		return d.open()
	}
	return d.ended()
}

// unrecorded judges a conversation whose latest prompt is not in the log. No earlier outcome may stand for it.
func (d decision) unrecorded() Verdict {
	v := d.byStatus()
	switch {
	case d.busy():
		v.Start = d.Prompted
	case d.recordsMayFollow():
		return d.running(d.Status.At.Add(d.Lag))
	case d.resting():
		v.Transcript = claim(session.Idle, d.Status.At, "the last prompt left no record")
	}
	return v
}

// byStatus leaves the state to the status, and to weaker sources.
func (d decision) byStatus() Verdict {
	return Verdict{Report: d.Status, Transcript: session.Claim{Source: session.Transcript}}
}

// fresh judges a conversation that has had no turn since it was opened.
func (d decision) fresh() Verdict {
	if d.recordsMayFollow() {
		return d.running(d.Status.At.Add(d.Lag))
	}
	v := d.byStatus()
	v.Fresh = true
	logIsProof := d.log.begun || !d.log.copied.IsZero() || !d.Incomplete
	if !d.busy() && logIsProof {
		v.Transcript = claim(session.Idle, d.Opened, "no turn since the conversation was opened")
	}
	return v
}

// open judges a turn that no record has ended.
func (d decision) open() Verdict {
	stopped := d.Status.At
	if d.StatusLeads && d.log.last.After(stopped) {
		stopped = d.log.last
	}
	if !d.resting() || stopped.Before(session.Rewound(d.log.last, d.now)) {
		return d.running(time.Time{})
	}
	t := d.log.latest
	if (t.Kind.changesState() || d.worked) && d.within(stopped, d.Lag) {
		return d.running(stopped.Add(d.Lag))
	}
	switch {
	case !t.Kind.changesState():
		return d.outcome(d.log.lastModelTurn)
	case t.replied.IsZero():
		v := d.outcome(Turn{Outcome: Interrupted, Start: t.Start, End: stopped})
		v.Transcript.Why = "the turn stopped with no closing record"
		return v
	}
	return d.outcome(Turn{Outcome: Finished, Start: t.Start, End: t.replied})
}

// ended judges a conversation whose latest turn has its closing record.
func (d decision) ended() Verdict {
	l := d.log
	switch {
	case d.busy() && d.Status.At.After(l.last): // work that has no record yet
		v := d.byStatus()
		v.Start = d.Status.At
		return v
	case d.busy(): // hooks or subagents go on
		return d.running(time.Time{})
	case l.latest.Outcome == Finished && d.within(l.last, l.followUpWait):
		// As a report it cannot be taken for a stalled turn, however long nothing is written.
		v := d.running(l.last.Add(l.followUpWait))
		v.Report = session.Claim{Source: session.Report, States: v.Transcript.States, At: l.last, Why: "more is lined up"}
		return v
	case d.StatusLeads && d.worked && d.resting() && d.within(d.Status.At, d.settle):
		return d.running(d.Status.At.Add(d.settle))
	case d.within(l.latest.End, d.settle):
		return d.running(l.latest.End.Add(d.settle))
	}
	return d.outcome(l.lastModelTurn)
}

// running is the verdict while work goes on, or may.
func (d decision) running(recheck time.Time) Verdict {
	t := d.log.latest
	v := Verdict{Report: d.Status, Transcript: claim(session.Running, t.Start, "a turn is open"), Start: t.Start, Recheck: recheck}
	if d.resting() {
		v.Report = session.Claim{Source: session.Report}
	}
	// A dialog from before the turn's end, or before the status came to rest, only lingers on screen.
	if d.resting() && !recheck.IsZero() && d.Status.At.After(d.log.last) {
		v.Transcript = claim(session.Running, d.Status.At, "more may follow the turn's end")
		return v
	}
	if !d.log.Open() {
		v.Transcript = claim(session.Running, d.log.last, "more may follow the turn's end")
		return v
	}
	v.Transcript.Retrying = t.retrying || d.Step.Retrying
	if d.Step.States != 0 {
		v.Transcript.States = d.Step.States
		v.Transcript.Tool = d.Step.Tool
		v.Transcript.At = cmp.Or(d.Step.At, t.Start)
		v.Transcript.Why = cmp.Or(d.Step.Why, v.Transcript.Why)
	}
	return v
}

// outcome is the verdict at rest, after the model's last turn t.
func (d decision) outcome(t Turn) Verdict {
	if t.Outcome == 0 || t.End.Before(d.Opened) {
		return d.fresh()
	}
	v := Verdict{Report: d.Status, Start: t.Start, End: t.End}
	switch t.Outcome {
	case Finished:
		v.Transcript = claim(session.Done, t.End, "the turn finished")
	case Asked:
		v.Transcript = claim(session.NeedsInput, t.End, "the turn ended with a question")
		if d.resting() { // the CLI itself waits for nothing
			v.Report.States |= v.Transcript.States
		}
	case Failed:
		v.Transcript = claim(session.Error, t.End, "the turn failed")
		v.Transcript.Failure = t.Failure
	case Interrupted:
		v.Transcript = claim(session.Idle, t.End, "the turn was interrupted")
	}
	return v
}

func claim(state session.State, at time.Time, why string) session.Claim {
	return session.Claim{Source: session.Transcript, States: session.SetOf(state), At: at, Why: why}
}
