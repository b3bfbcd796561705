package historydb

import (
	"cmp"
	"database/sql"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// reader makes one report.
type reader struct {
	*transaction
	query history.Query
	tally *history.Tally
	// since is the first moment that is asked about.
	since int64
	// watchedUntil is when the open spans end, and live is set if that is now.
	watchedUntil time.Time
	live         bool

	sessions map[int64]*history.SessionTally
	places   map[int64]place
	open     []openSpan
}

type place struct {
	session *history.SessionTally
	dir     string
}

type openSpan struct {
	place
	span history.Span
}

// read answers q, which must have its Until. watching is the time if a writer is watching now, and otherwise zero.
func read(t *transaction, q history.Query, expired, watching time.Time) history.Report {
	checkpoint, keptSince := t.meta()
	if keptSince.Before(expired) {
		keptSince = expired
	}
	r := &reader{
		transaction:  t,
		query:        q,
		tally:        history.NewTally(q, keptSince),
		since:        max(millis(q.Earliest()), millis(keptSince)),
		watchedUntil: cmp.Or(watching, checkpoint),
		live:         !watching.IsZero(),
		sessions:     map[int64]*history.SessionTally{},
		places:       map[int64]place{},
	}
	r.readSessions()
	r.readPlaces()
	r.readSpans()
	r.readUsage()
	r.readGaps()
	return r.tally.Report()
}

// recentSessions selects the ids of the sessions that are watched, or were at ?1 or later.
const recentSessions = "SELECT id FROM session WHERE last_seen >= ?1 UNION SELECT id FROM session WHERE since IS NOT NULL"

func (r *reader) readSessions() {
	var (
		id, started, lastSeen int64
		s                     history.SessionReport
		uncounted             bool
		state                 string
		since                 sql.NullInt64
	)
	const query = `SELECT session.id, key, name, provider, title, task, uncounted, started, last_seen, state, since,
			dir, branch, model, conversation
		FROM session JOIN place ON place.id = session.place WHERE session.id IN (` + recentSessions + ")"
	row := []any{
		&id, &s.Key, &s.ID, &s.Provider, &s.Title, &s.Task, &uncounted, &started, &lastSeen, &state, &since,
		&s.Dir, &s.Branch, &s.Model, &s.Conversation,
	}
	r.each(query, []any{r.since}, row, func() {
		s.Started = timeAt(started)
		switch {
		case since.Valid && r.live:
			s.Ended = time.Time{}
		case since.Valid:
			s.Ended = r.watchedUntil
		default:
			s.Ended = timeAt(lastSeen)
		}
		r.sessions[id] = r.tally.Session(s, uncounted)
		if since.Valid {
			span := history.Span{State: r.state(state), From: timeAt(since.Int64), To: r.watchedUntil}
			r.open = append(r.open, openSpan{place: place{session: r.sessions[id], dir: s.Dir}, span: span})
		}
	})
}

func (r *reader) readPlaces() {
	var (
		id, owner int64
		dir       string
	)
	const query = "SELECT id, session, dir FROM place WHERE session IN (" + recentSessions + ")"
	r.each(query, []any{r.since}, []any{&id, &owner, &dir}, func() {
		if s := r.sessions[owner]; s != nil {
			r.places[id] = place{session: s, dir: dir}
		}
	})
}

func (r *reader) readSpans() {
	var (
		until, placeID, since int64
		state                 string
	)
	// Only a lane needs the states that count toward no total.
	const query = `SELECT until, place, since, state FROM span
		WHERE until > ?1 AND since < ?4 AND (state IN ('running', 'needs_input', 'needs_approval') OR ?2 AND until > ?3) ORDER BY until`
	args := []any{r.since, r.query.Lanes, millis(r.query.Since), millis(r.query.Until) + 1}
	r.each(query, args, []any{&until, &placeID, &since, &state}, func() {
		if p, ok := r.places[placeID]; ok {
			p.session.Span(p.dir, history.Span{State: r.state(state), From: timeAt(since), To: timeAt(until)})
		}
	})
	for _, open := range r.open {
		open.session.Span(open.dir, open.span)
	}
}

func (r *reader) state(name string) session.State {
	var state session.State
	if err := state.UnmarshalText([]byte(name)); err != nil {
		r.fail(errDamaged)
	}
	return state
}

func (r *reader) readUsage() {
	var (
		until, since, placeID, turns, known, lacks int64
		u                                          history.Usage
	)
	const query = `SELECT until, since, place, turns, known, lacks, input, cached, output, nano_usd, added, removed
		FROM usage WHERE until >= ? AND since <= ?`
	row := []any{&until, &since, &placeID, &turns, &known, &lacks, &u.Input, &u.Cached, &u.Output, &u.NanoUSD, &u.Added, &u.Removed}
	r.each(query, []any{r.since, millis(r.query.Until)}, row, func() {
		u.From = timeAt(since)
		u.To = timeAt(until)
		u.Turns = int(turns)
		u.Known, u.Lacks = history.Figures(known), history.Figures(lacks)
		if p, ok := r.places[placeID]; ok {
			p.session.Usage(p.dir, u)
		}
	})
}

func (r *reader) readGaps() {
	var (
		cause        string
		since, until int64
		inGap        bool
	)
	const query = "SELECT cause, since, ifnull(until, 0) FROM gap WHERE until > ? OR until IS NULL"
	r.each(query, []any{r.since}, []any{&cause, &since, &until}, func() {
		gap := history.Gap{Host: session.Local, Cause: history.Cause(cause), From: timeAt(since), To: timeAt(until)}
		if until == 0 {
			gap.To = r.query.Until
			inGap = true
		}
		r.tally.Gap(gap)
	})
	crashed := !r.live && !inGap && !r.watchedUntil.IsZero()
	if crashed {
		r.tally.Gap(history.Gap{Host: session.Local, Cause: history.NotRunning, From: r.watchedUntil, To: r.query.Until})
	}
}
