package coordinator

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/session"
)

const (
	// exitLag is how long before its exit is noticed a CLI may have taken its files and screen away.
	exitLag = 2 * time.Second
	// maxRepeats is how many ended runs of one script, in one folder and with one result, stay listed.
	maxRepeats = 8
)

// Ending is how a session's process ended, where that is news. The zero value is a live session.
type Ending struct {
	// State is done or error.
	State session.State
	At    time.Time
	// Reported is set if the state is a script's last word. Otherwise the process left its work unfinished.
	Reported bool
	// Crashed is set if that work was a turn, and not only prompts that were never sent, and the process was not quit.
	Crashed bool
	// Dir is where it worked, which is all that describes it after a restart.
	Dir string
}

func (e Ending) verdict() session.Verdict {
	if e.Reported {
		return session.Verdict{State: e.State, At: e.At, Reason: "that was its last report before it exited"}
	}
	v := session.Verdict{
		State: e.State, Source: session.Detect, Decider: session.Detect, At: e.At,
		Reason: "its process ended in mid-turn, or with prompts unsent",
	}
	if e.Crashed {
		v.Failure = session.ReasonCrashed
	}
	return v
}

// repeatedBy reports whether c is the last report again. One that was answered late is also left on disk.
func (e Ending) repeatedBy(c session.Claim) bool {
	return e.Reported && c.States == session.SetOf(e.State)
}

func (r *row) ended() bool { return r.record.Ending.State != session.Unknown }

// end takes the update with which a session's process has gone.
func (t *table) end(r *row, u session.Update, now time.Time) {
	r.withdrawQuestions(errAskerGone)
	r.withdrawRequests(errAskerGone)
	if !u.Died {
		t.remove(r, now)
		return
	}
	if len(u.Claims) > 0 {
		if r.record.Ending.repeatedBy(u.Claims[0]) {
			return
		}
		// A report that arrives after the exit replaces what was concluded without it.
		r.record.Ending = Ending{}
		r.evidence = session.Evidence{}
	}
	r.apply(u, now)
	r.place.Dir = cmp.Or(r.place.Dir, r.record.Ending.Dir)
	if !r.ended() {
		r.record.Ending = r.ending(u.Quit, now)
	}
	if !r.ended() {
		t.remove(r, now)
		return
	}
	r.resolve(now)
	t.dropRepeats(r, now)
}

// ending returns the news that a process leaves as it exits. A clean exit at rest has none.
func (r *row) ending(quit bool, now time.Time) Ending {
	hasPrompts := r.outbox != session.Outbox{}
	midTurn := r.midTurn(now)
	if hasPrompts || midTurn {
		return Ending{State: session.Error, At: now, Crashed: midTurn && !quit, Dir: r.place.Dir}
	}
	finished := r.verdict.State == session.Done || r.verdict.State == session.Error
	if finished && r.endsAsScript(now) {
		return Ending{State: r.verdict.State, At: r.verdict.At, Reported: true, Dir: r.place.Dir}
	}
	return Ending{}
}

// endsAsScript reports whether the process is a script, or exits on its report as one does,
// like a shell that is given "make; agentdeck report done; exit".
func (r *row) endsAsScript(now time.Time) bool {
	justReported := slices.ContainsFunc(r.evidence.Claims(), func(c session.Claim) bool {
		return c.Once && now.Sub(c.At) < exitLag
	})
	return r.place.Script || (justReported && !r.hasTranscript)
}

// midTurn reports whether the session had work under way.
func (r *row) midTurn(now time.Time) bool {
	if r.place.Script { // its last report holds, however long it has been silent
		return slices.ContainsFunc(r.evidence.Claims(), func(c session.Claim) bool {
			return c.Source == session.Report && c.States&session.AtRest == 0
		})
	}
	hasTurn := !r.facts.TurnStart.IsZero()
	turnOpen := hasTurn && r.facts.TurnEnd.IsZero()
	justLost := now.Sub(r.tracker.Since) < exitLag
	if r.agentState == session.Unknown && !justLost && !turnOpen && !r.place.Suspended {
		return false
	}
	switch {
	case !r.lastKnown.Blocked():
		return r.lastKnown == session.Running
	case hasTurn:
		return turnOpen
	}
	// Leaving a CLI at a dialog that it opens with, such as its trust screen, is no failure.
	return r.worked || (r.rested && !r.hasTranscript)
}

// dropRepeats keeps a script that runs every minute from filling the deck with the same news.
func (t *table) dropRepeats(newest *row, now time.Time) {
	repeats := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool {
		ending := r.record.Ending
		sameScript := r.record.Provider == newest.record.Provider && ending.Dir == newest.record.Ending.Dir
		sameNews := ending.Reported && ending.State == newest.record.Ending.State
		return !sameScript || !sameNews
	})
	for _, r := range repeats[:max(0, len(repeats)-maxRepeats)] {
		t.remove(r, now)
	}
}

// dropSeen removes the ended sessions that have nothing left to tell or to send.
func (t *table) dropSeen(now time.Time) {
	for _, r := range slices.Backward(t.rows) { // so that a removal moves no row that is still to come
		if r.ended() && r.tracker.Event.Dismissed && r.outbox == (session.Outbox{}) {
			t.remove(r, now)
		}
	}
}

// releasePane takes a pane from the ended sessions that had it, since it now shows another agent.
func (t *table) releasePane(place session.Place) {
	for _, r := range t.rows {
		if r.ended() && !place.Script && r.place.Pane == place.Pane && r.place.TmuxSocket == place.TmuxSocket {
			r.place.Terminal = session.TerminalRef{}
			r.place.TmuxSocket = ""
			r.place.Pane = ""
		}
	}
}

// relist lists again the ended sessions that an earlier run left unseen.
func (t *table) relist(now time.Time) {
	for _, record := range slices.Clone(t.reserved) {
		if record.Ending.State == session.Unknown || record.Attention.Event.Dismissed {
			continue
		}
		r := t.add(record.Key, session.Place{Provider: record.Provider, Dir: record.Ending.Dir}, now)
		r.resolve(now)
	}
}

// markEnded marks a session as ended, and leaves it only the operations that need no process.
func markEnded(s *session.Session) {
	s.Ended = true
	s.Channel = false
	s.Suspended = false
	s.Background = false
	s.Can = []session.Op{session.OpFocus, session.OpClose}
}
