package coordinator

import (
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// maxLauncherLife is how soon a process with no evidence must end for its number to be free at once.
const maxLauncherLife = 30 * time.Second

// table is the sessions and their alerts.
type table struct {
	rows     []*row              // in order of arrival
	reserved []Record            // of sessions that are not listed, and whose ids are not free yet
	asked    int                 // counts the questions and requests
	holdFor  []string            // the providers whose requests are held
	unread   map[session.Key]int // counts the mail for each session
	timeline *history.Timeline
}

// row is one listed session.
type row struct {
	record   Record
	id       string
	place    session.Place
	facts    session.Facts
	outbox   session.Outbox
	evidence session.Evidence
	verdict  session.Verdict
	tracker  attention.Tracker
	timeline *history.Timeline
	due      time.Time // when time alone may change its verdict or alert

	lastKnown     session.State // its latest state other than unknown, questions aside
	hadState      bool          // it has had a known state
	worked        bool          // it has been seen to run, or to call a tool
	rested        bool          // it has been seen at rest
	hasTranscript bool          // its CLI keeps records, which would show a turn

	team team

	questions    []*question   // oldest first
	agentState   session.State // what its state would be without them
	requests     []*question   // for approval, oldest first
	questionOnly bool          // it stands for its one question, and no agent
}

func (t *table) find(id string) (*row, error) {
	for _, r := range t.rows {
		if r.id == id {
			return r, nil
		}
	}
	own, host := session.SplitID(id)
	if host != "" {
		return nil, message.New("stays_on_host", "that stays on {host}; ask there about {session}", host, own)
	}
	return nil, session.NotFound(id)
}

// findKey returns the row of a session, or nil if it is not listed.
func (t *table) findKey(key session.Key) *row {
	for _, r := range t.rows {
		if r.record.Key == key {
			return r
		}
	}
	return nil
}

func (t *table) apply(u session.Update, now time.Time) {
	r := t.rowFor(u, now)
	if r == nil {
		return
	}
	if u.Gone {
		t.end(r, u, now)
		return
	}
	if u.Place != nil {
		r.record.Ending = Ending{} // it was found again
		t.releasePane(*u.Place)
	}
	r.apply(u, now)
}

// rowFor returns the row that an update is about, and adds it if it is new.
// It returns nil for late news of a session that is no longer listed.
func (t *table) rowFor(u session.Update, now time.Time) *row {
	if r := t.findKey(u.Key); r != nil {
		return r
	}
	closed := u.Gone && !u.Died
	if u.Place == nil || closed {
		return nil
	}
	return t.add(u.Key, *u.Place, now.Add(-time.Nanosecond)) // so that what happens now is news
}

func (t *table) add(key session.Key, place session.Place, now time.Time) *row {
	record, known := t.takeRecord(key, place.Provider, now)
	seen := attention.Earliest(place.Seen, now)
	r := &row{record: record, id: record.ID(), place: place, tracker: attention.New(seen), timeline: t.timeline, hadState: known}
	if known {
		r.tracker = attention.Restore(record.Attention, seen)
	}
	at := len(t.rows)
	for at > 0 && t.rows[at-1].record.Arrived.After(record.Arrived) {
		at--
	}
	t.rows = slices.Insert(t.rows, at, r)
	return r
}

func (t *table) remove(r *row, now time.Time) {
	t.rows = slices.DeleteFunc(t.rows, func(other *row) bool { return other == r })
	t.timeline.End(r.record.historyKey(), r.verdict.State, now)
	if r.ended() {
		r.tracker.Ignore() // or the next run would list it again
	}
	wasLauncher := !r.hadState && now.Sub(r.record.Arrived) <= maxLauncherLife
	if wasLauncher {
		return
	}
	record := r.currentRecord()
	record.Left = now
	t.reserved = append(t.reserved, record)
}

func (r *row) apply(u session.Update, now time.Time) {
	if u.Place != nil {
		r.place = *u.Place
	}
	if u.Facts != nil {
		r.facts = u.Facts.Plausible()
		r.hasTranscript = true
	}
	if u.Outbox != nil {
		r.outbox = *u.Outbox
	}
	r.evidence.Now = now
	for _, c := range u.Claims {
		c.At = session.PlausibleTime(c.At)
		r.evidence.Put(c)
	}
	for _, at := range []time.Time{u.LastActivity, r.facts.Recorded} {
		if at.After(r.evidence.LastActivity) && !session.Ahead(at, now) {
			r.evidence.LastActivity = at
		}
	}
	r.resolve(now)
}

// resolve ranks the evidence again, and passes the verdict on to the alert tracker and the timeline.
func (r *row) resolve(now time.Time) {
	var recheck time.Time
	r.verdict, recheck = r.evidence.Resolve(now)
	if r.place.Suspended {
		r.verdict = session.Verdict{Source: session.Detect, Decider: session.Detect, Reason: "the process is stopped, so its claims are void"}
	}
	if r.ended() {
		r.verdict = r.record.Ending.verdict()
		recheck = time.Time{}
	}
	state := r.verdict.State
	if state != session.Unknown {
		r.lastKnown = state
		r.worked = r.worked || state == session.Running || r.verdict.Tool != ""
		r.rested = r.rested || session.AtRest.Has(state)
	}
	r.verdict = r.withQuestions(r.verdict)
	r.hadState = r.hadState || r.verdict.State != session.Unknown
	alertDue := r.tracker.Observe(r.verdict, r.facts.Recorded, now)
	requestDue := r.expireRequests(now)
	r.due = attention.Earliest(attention.Earliest(recheck, alertDue), requestDue)
	r.publishTransition(now)
}

// advance resolves the rows that are due, and returns when the next one is, or zero.
func (t *table) advance(now time.Time) (next time.Time) {
	t.dropSeen(now)
	for _, r := range t.rows {
		if !r.due.IsZero() && !now.Before(r.due) {
			r.resolve(now)
		}
		next = attention.Earliest(next, r.due)
	}
	t.delayDoneAlerts(now)
	checkpoint := t.timeline.Advance(now)
	return attention.Earliest(next, checkpoint)
}
