package coordinator

import (
	"fmt"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// launcherLife is how soon a process with no evidence must end for its number to be free at once.
const launcherLife = 30 * time.Second

// table is the sessions and their alerts.
type table struct {
	rows    []*row // in order of arrival
	resting []Seat
	asked   int // counts the questions
}

type row struct {
	seat     Seat
	id       string
	place    session.Place
	facts    session.Facts
	outbox   session.Outbox
	evidence session.Evidence
	verdict  session.Verdict
	tracker  attention.Tracker
	spoke    bool      // it has had a known state
	due      time.Time // when time alone may change its verdict or alert

	lastKnown session.State // its latest state other than unknown, questions aside
	worked    bool          // it has been seen to run, or to call a tool
	rested    bool          // it has been seen at rest
	recorded  bool          // its CLI keeps records, which would show a turn

	questions []*question   // oldest first
	unasked   session.State // what its state would be without them
	lone      bool          // it stands for its one question, and no agent
}

func (r *row) remembered() Seat {
	s := r.seat
	s.Attention, s.Said = r.tracker.Memory, session.Claim{}
	if claims := r.evidence.Claims(); len(claims) > 0 && claims[0].Once {
		s.Said = claims[0]
	}
	return s
}

func (t *table) find(id string) (*row, error) {
	if i := slices.IndexFunc(t.rows, func(r *row) bool { return r.id == id }); i >= 0 {
		return t.rows[i], nil
	}
	if own, host := session.SplitID(id); host != "" {
		return nil, fmt.Errorf("that stays on %s; ask there about %s", host, own)
	}
	return nil, noSession(id)
}

func (t *table) apply(u session.Update, now time.Time) {
	i := slices.IndexFunc(t.rows, func(r *row) bool { return r.seat.Key == u.Key })
	if i < 0 && (u.Place == nil || u.Gone && !u.Died) {
		return // late news of a session that is no longer listed
	}
	var r *row
	if i < 0 {
		r = t.admit(u.Key, *u.Place, now.Add(-time.Nanosecond)) // so that what happens now is news
	} else {
		r = t.rows[i]
	}
	if u.Gone {
		t.end(r, u, now)
		return
	}
	if u.Place != nil {
		r.seat.Ending = Ending{} // it was found again
		t.vacate(*u.Place)
	}
	r.apply(u, now)
}

func (t *table) admit(key session.Key, place session.Place, now time.Time) *row {
	seat, known := t.seat(key, place.Provider, now)
	seen := attention.Earliest(place.Seen, now)
	r := &row{seat: seat, id: seat.ID(), place: place, tracker: attention.New(seen), spoke: known}
	if known {
		r.tracker = attention.Restore(seat.Attention, seen)
	}
	at := len(t.rows)
	for at > 0 && t.rows[at-1].seat.Arrived.After(seat.Arrived) {
		at--
	}
	t.rows = slices.Insert(t.rows, at, r)
	return r
}

func (t *table) remove(r *row, now time.Time) {
	t.rows = slices.DeleteFunc(t.rows, func(other *row) bool { return other == r })
	if r.ended() {
		r.tracker.Ignore() // or the next run would list it again
	}
	if r.spoke || now.Sub(r.seat.Arrived) > launcherLife {
		seat := r.remembered()
		seat.Left = now
		t.resting = append(t.resting, seat)
	}
}

func (r *row) apply(u session.Update, now time.Time) {
	if u.Place != nil {
		r.place = *u.Place
	}
	if u.Facts != nil {
		r.facts, r.recorded = u.Facts.Sound(), true
	}
	if u.Outbox != nil {
		r.outbox = *u.Outbox
	}
	r.evidence.Now = now
	for _, c := range u.Claims {
		c.At = session.SoundTime(c.At)
		r.evidence.Put(c)
	}
	for _, at := range []time.Time{u.Stirred, r.facts.Recorded} {
		if at.After(r.evidence.Stirred) && !session.Ahead(at, now) {
			r.evidence.Stirred = at
		}
	}
	r.judge(now)
}

func (r *row) judge(now time.Time) {
	var recheck time.Time
	r.verdict, recheck = r.evidence.Resolve(now)
	if r.place.Suspended {
		r.verdict = session.Verdict{Source: session.Detect, Decider: session.Detect, Reason: "the process is stopped, so its claims are void"}
	}
	if r.ended() {
		r.verdict, recheck = r.seat.Ending.verdict(), time.Time{}
	}
	if state := r.verdict.State; state != session.Unknown {
		r.lastKnown = state
		r.worked = r.worked || state == session.Running || r.verdict.Tool != ""
		r.rested = r.rested || session.AtRest.Has(state)
	}
	r.verdict = r.withQuestions(r.verdict)
	r.spoke = r.spoke || r.verdict.State != session.Unknown
	r.due = attention.Earliest(recheck, r.tracker.Observe(r.verdict, r.facts.Recorded, now))
}

// advance judges the rows that are due, and returns when the next one is, or zero.
func (t *table) advance(now time.Time) (next time.Time) {
	t.dropSeen(now)
	for _, r := range t.rows {
		if !r.due.IsZero() && !now.Before(r.due) {
			r.judge(now)
		}
		next = attention.Earliest(next, r.due)
	}
	return next
}
