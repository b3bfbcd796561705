package historydb

import (
	"cmp"
	"encoding/json"
	"time"

	"agentdeck/core/history"
)

// writer stores transitions. After a transaction has failed, what it remembers is wrong, and it must be dropped.
type writer struct {
	*transaction
	// sessions are those that have started and not ended, by their keys.
	sessions map[string]*storedSession
	// keptSince is when the history begins. What was spent earlier is noted in a mark alone.
	keptSince time.Time
}

type storedSession struct {
	id, placeID int64
	place       history.Place
	last        history.Transition
}

// begin closes what an earlier writer left open, at the last moment that it is known to have watched.
func (w *writer) begin(cause history.Cause) {
	checkpoint, keptSince := w.meta()
	w.keptSince = keptSince
	if checkpoint.IsZero() {
		return
	}
	w.beginGap(cause, checkpoint)
}

func (w *writer) write(t history.Transition) {
	switch t.Kind {
	case history.Started, history.Changed:
		w.update(t)
	case history.Ended:
		w.update(t)
		w.closeSpans(t.At, "id = ?2", w.sessions[t.Session.Key].id)
		delete(w.sessions, t.Session.Key)
	case history.GapBegan:
		w.beginGap(t.Cause, t.At)
	case history.GapEnded:
		w.endGap(t.At)
	case history.Checkpoint:
	}
	w.exec("UPDATE meta SET checkpoint = ?", millis(t.At))
}

func (w *writer) beginGap(cause history.Cause, at time.Time) {
	w.exec("INSERT INTO gap (cause, since) SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM gap WHERE until IS NULL)", string(cause), millis(at))
	w.closeSpans(at, "true")
	for _, s := range w.sessions {
		w.count(s, s.last.Reading, at, true)
	}
}

func (w *writer) endGap(at time.Time) {
	w.exec("UPDATE gap SET until = ? WHERE until IS NULL", millis(at))
	for _, s := range w.sessions {
		w.exec("UPDATE session SET since = ?1, last_seen = ?1 WHERE id = ?2 AND since IS NULL", millis(at), s.id)
	}
}

// closeSpans ends the present state of each watched session that meets a condition. In that, ?2 is the first of args.
func (w *writer) closeSpans(at time.Time, condition string, args ...any) {
	args = append([]any{millis(at)}, args...)
	w.exec(`INSERT OR IGNORE INTO span (until, place, since, state)
		SELECT ?1, place, since, state FROM session WHERE since < ?1 AND `+condition, args...)
	w.exec("UPDATE session SET since = NULL, last_seen = max(last_seen, ?1) WHERE since IS NOT NULL AND "+condition, args...)
}

// update stores how a session stands now.
func (w *writer) update(t history.Transition) {
	s, watched := w.sessions[t.Session.Key]
	if !watched {
		s = w.find(t)
		w.sessions[t.Session.Key] = s
	}
	sameCounter := watched && s.last.Reading.Counter == t.Reading.Counter
	if watched && !sameCounter {
		w.count(s, s.last.Reading, t.At, true) // that conversation was watched until now
	}
	place := completed(t.Session.Place, s.place)
	if t.State != s.last.State || place.Dir != s.place.Dir {
		w.closeSpans(t.At, "id = ?2", s.id)
	}
	w.move(s, place)

	// A CLI that is starting or ending may tell no title. One that names its conversation has none.
	keepTitle := t.Session.Title == "" && t.Session.Conversation == "" && place.Conversation != ""
	uncounted := !t.Session.Script && !t.Reading.Known.Has(history.Tokens)
	w.exec(`UPDATE session SET title = iif(?1, title, ?2), uncounted = uncounted AND ?3,
		place = ?4, state = ?5, since = ifnull(since, ?6), last_seen = ?6 WHERE id = ?7`,
		keepTitle, t.Session.Title, uncounted, s.placeID, t.State.String(), millis(t.At), s.id)

	s.last = t
	w.count(s, t.Reading, t.At, sameCounter)
}

// find returns the stored session, which it adds if no earlier run has.
func (w *writer) find(t history.Transition) *storedSession {
	w.exec(`INSERT OR IGNORE INTO session (key, name, provider, title, task, uncounted, started, last_seen, place, state)
		VALUES (?1, ?2, ?3, '', ?4, true, ?5, ?5, 0, ?6)`,
		t.Session.Key, t.Session.ID, t.Session.Provider, t.Session.Task, millis(t.At), t.State.String())
	s := new(storedSession)
	w.each("SELECT id, place FROM session WHERE key = ?", []any{t.Session.Key}, []any{&s.id, &s.placeID}, nil)
	w.each("SELECT dir, branch, model, conversation FROM place WHERE id = ?", []any{s.placeID},
		[]any{&s.place.Dir, &s.place.Branch, &s.place.Model, &s.place.Conversation}, nil)
	return s
}

// completed fills in from the last place what a CLI does not tell for the moment, so that an ended session can be resumed.
func completed(p, last history.Place) history.Place {
	p.Dir = cmp.Or(p.Dir, last.Dir)
	p.Conversation = cmp.Or(p.Conversation, last.Conversation)
	if p.Conversation == last.Conversation {
		p.Model = cmp.Or(p.Model, last.Model)
	}
	return p
}

func (w *writer) move(s *storedSession, to history.Place) {
	if s.placeID != 0 && to == s.place {
		return
	}
	s.place = to
	w.each("INSERT INTO place (session, dir, branch, model, conversation) VALUES (?, ?, ?, ?, ?) RETURNING id",
		[]any{s.id, to.Dir, to.Branch, to.Model, to.Conversation}, []any{&s.placeID}, nil)
}

type storedMark struct {
	history.Mark
	// id is zero if the conversation has no mark yet.
	id, placeID int64
}

// count stores what is new in a reading. watched is set if its conversation has been watched since the last one.
func (w *writer) count(s *storedSession, r history.Reading, now time.Time, watched bool) {
	m := w.mark(r)
	if m.id == 0 && r.Known == 0 && r.TurnEnd.IsZero() {
		return
	}
	// Until a resumed conversation has a turn, whatever turns up was spent by the session that had it before.
	if m.placeID == 0 || !r.TurnStart.IsZero() {
		m.placeID = s.placeID
	}
	progress := m.Advance(r, now, watched)
	data, err := json.Marshal(m.Mark)
	w.fail(err)
	w.each(`INSERT INTO mark (counter, place, seen, data) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (counter) DO UPDATE SET place = ?2, seen = ?3, data = ?4 RETURNING id`,
		[]any{r.Counter, m.placeID, millis(now), string(data)}, []any{&m.id}, nil)
	if progress.Settled != 0 {
		w.exec("UPDATE usage SET lacks = lacks & ~?1 WHERE mark = ?2 AND lacks != 0 AND lacks & ?1", int(progress.Settled), m.id)
	}
	for _, u := range progress.Usage {
		if !u.To.Before(w.keptSince) {
			w.addUsage(u, m)
		}
	}
}

// mark returns how much of a reading's conversation is counted.
func (w *writer) mark(r history.Reading) *storedMark {
	var m storedMark
	var data []byte
	load := func() {
		w.each("SELECT id, place, data FROM mark WHERE counter = ?", []any{r.Counter}, []any{&m.id, &m.placeID, &data}, nil)
	}
	load()
	if m.id == 0 && r.Counter != r.Process { // it may have been counted before its id was known
		w.exec("UPDATE mark SET counter = ? WHERE counter = ?", r.Counter, r.Process)
		load()
	}
	if m.id != 0 && json.Unmarshal(data, &m.Mark) != nil {
		w.fail(errDamaged)
	}
	return &m
}

func (w *writer) addUsage(u history.Usage, m *storedMark) {
	w.exec(`INSERT INTO usage (until, since, place, mark, turns, known, lacks, input, cached, output, nano_usd, added, removed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		millis(u.To), millis(u.From), m.placeID, m.id, u.Turns, int(u.Known), int(u.Lacks),
		u.Input, u.Cached, u.Output, u.NanoUSD, u.Added, u.Removed)
	w.exec("UPDATE session SET last_seen = ?1 WHERE id = (SELECT session FROM place WHERE id = ?2) AND last_seen < ?1",
		millis(u.To), m.placeID)
}

// expire deletes all that was over before a time. The sessions that are still watched keep their marks.
func (w *writer) expire(before, now time.Time) {
	// A beginning that lies ahead is from a clock that was wrong, and would keep everything out.
	if before.After(w.keptSince) || w.keptSince.After(now) {
		w.keptSince = before
	}
	cutoff := millis(before)
	w.exec("UPDATE meta SET kept_since = ?", millis(w.keptSince))
	for _, s := range w.sessions {
		w.exec("UPDATE mark SET seen = ? WHERE counter = ?", millis(now), s.last.Reading.Counter)
	}
	w.exec("DELETE FROM span WHERE until < ?", cutoff)
	w.exec("DELETE FROM usage WHERE until < ?", cutoff)
	w.exec("DELETE FROM gap WHERE until < ?", cutoff)
	w.exec("DELETE FROM mark WHERE seen < ?", cutoff)
	w.exec("DELETE FROM place WHERE session IN (SELECT id FROM session WHERE last_seen < ? AND since IS NULL)", cutoff)
	w.exec("DELETE FROM session WHERE last_seen < ? AND since IS NULL", cutoff)
	w.exec("UPDATE mark SET place = 0 WHERE place NOT IN (SELECT id FROM place)")
}
