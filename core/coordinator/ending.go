package coordinator

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/session"
)

const (
	// dyingFor is how long before its exit is noticed a CLI may have taken its files and screen away.
	dyingFor = 2 * time.Second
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
	// Dir is where it worked, which is all that describes it after a restart.
	Dir string
}

func (e Ending) verdict() session.Verdict {
	if e.Reported {
		return session.Verdict{State: e.State, At: e.At, Reason: "that was its last report before it exited"}
	}
	return session.Verdict{
		State: e.State, Source: session.Detect, Decider: session.Detect, At: e.At,
		Reason: "its process ended in mid-turn, or with prompts unsent",
	}
}

// repeatedBy reports whether c is the last report again. One that was answered late is also left on disk.
func (e Ending) repeatedBy(c session.Claim) bool {
	return e.Reported && c.States == session.SetOf(e.State)
}

func (r *row) ended() bool { return r.seat.Ending.State != session.Unknown }

// end takes the update with which a session's process has gone.
func (t *table) end(r *row, u session.Update, now time.Time) {
	r.withdraw(errAskerGone)
	if !u.Died {
		t.remove(r, now)
		return
	}
	if len(u.Claims) > 0 {
		if r.seat.Ending.repeatedBy(u.Claims[0]) {
			return
		}
		// A report that was heard late knows better.
		r.seat.Ending, r.evidence = Ending{}, session.Evidence{}
	}
	r.apply(u, now)
	r.place.Dir = cmp.Or(r.place.Dir, r.seat.Ending.Dir)
	if !r.ended() {
		r.seat.Ending = r.ending(now)
	}
	if !r.ended() {
		t.remove(r, now)
		return
	}
	r.judge(now)
	t.dropRepeats(r, now)
}

// ending judges a process that has just exited. A clean exit at rest has none.
func (r *row) ending(now time.Time) Ending {
	v, dir := r.verdict, r.place.Dir
	switch {
	case r.outbox != session.Outbox{}, r.midTurn(now):
		return Ending{State: session.Error, At: now, Dir: dir}
	case r.endsAsScript(now) && (v.State == session.Done || v.State == session.Error):
		return Ending{State: v.State, At: v.At, Reported: true, Dir: dir}
	}
	return Ending{}
}

// endsAsScript reports whether the process is a script, or exits on its report as one does,
// like a shell that is given "make; agentdeck report done; exit".
func (r *row) endsAsScript(now time.Time) bool {
	justReported := slices.ContainsFunc(r.evidence.Claims(), func(c session.Claim) bool {
		return c.Once && now.Sub(c.At) < dyingFor
	})
	return r.place.Script || justReported && !r.recorded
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
	justLost := now.Sub(r.tracker.Since) < dyingFor
	if r.unasked == session.Unknown && !justLost && !turnOpen && !r.place.Suspended {
		return false
	}
	switch {
	case !r.lastKnown.Blocked():
		return r.lastKnown == session.Running
	case hasTurn:
		return turnOpen
	}
	// Leaving a CLI at a dialog that it opens with, such as its trust screen, is no failure.
	return r.worked || r.rested && !r.recorded
}

// dropRepeats keeps a script that runs every minute from filling the deck with the same news.
func (t *table) dropRepeats(newest *row, now time.Time) {
	repeats := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool {
		same := r.seat.Provider == newest.seat.Provider && r.seat.Ending.Dir == newest.seat.Ending.Dir
		return !same || !r.seat.Ending.Reported || r.seat.Ending.State != newest.seat.Ending.State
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

// vacate takes a pane from the ended sessions that had it, since it now shows another agent.
func (t *table) vacate(place session.Place) {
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
	for _, seat := range slices.Clone(t.resting) {
		if seat.Ending.State == session.Unknown || seat.Attention.Event.Dismissed {
			continue
		}
		r := t.admit(seat.Key, session.Place{Provider: seat.Provider, Dir: seat.Ending.Dir}, now)
		r.judge(now)
	}
}

// asEnded leaves of a session's abilities those that need no process.
func asEnded(s *session.Session) {
	s.Ended, s.Channel, s.Suspended, s.Background = true, false, false, false
	s.Can = []session.Op{session.OpFocus, session.OpClose}
}
