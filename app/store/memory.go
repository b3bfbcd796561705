package store

import (
	"database/sql"
	"errors"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// sessionRow is a row of the table "seat".
type sessionRow struct {
	provider                          string
	number                            int
	key                               session.Key
	arrived, left, quietTold          int64
	event                             string
	at, since, remindAt, snoozed      int64
	over, dismissed, hushed, reminded bool
	name                              string
	muted                             bool
	report, reportTool                string
	reportAt                          int64
	ending, endingDir                 string
	endingAt                          int64
	endingReported, endingCrashed     bool
	finishedFan                       string
}

// columns lists the fields in the table's order.
func (r *sessionRow) columns() []any {
	return []any{
		&r.provider, &r.number, &r.key.Host, &r.key.PID, &r.key.Start, &r.key.Thread, &r.arrived, &r.left, &r.quietTold,
		&r.event, &r.at, &r.since, &r.remindAt, &r.snoozed, &r.over, &r.dismissed, &r.hushed, &r.reminded, &r.name, &r.muted,
		&r.report, &r.reportTool, &r.reportAt, &r.ending, &r.endingAt, &r.endingReported, &r.endingDir, &r.endingCrashed,
		&r.finishedFan,
	}
}

func rowOf(s coordinator.Record) sessionRow {
	e := s.Attention.Event
	return sessionRow{
		provider: s.Provider, number: s.Number, key: s.Key, arrived: nanos(s.Arrived), left: nanos(s.Left),
		quietTold: nanos(s.Attention.QuietTold), name: s.Name, muted: s.Muted,
		event: e.Kind.String(), at: nanos(e.At), since: nanos(e.Since), remindAt: nanos(e.RemindAt), snoozed: nanos(e.Snoozed),
		over: e.Over, dismissed: e.Dismissed, hushed: e.Hushed, reminded: e.Reminded, finishedFan: e.FinishedFan,
		report: s.Report.States.String(), reportTool: s.Report.Tool, reportAt: nanos(s.Report.At),
		ending: s.Ending.State.String(), endingAt: nanos(s.Ending.At), endingReported: s.Ending.Reported, endingDir: s.Ending.Dir,
		endingCrashed: s.Ending.Crashed,
	}
}

func (r sessionRow) record() (coordinator.Record, error) {
	e := attention.Event{
		At: timeOf(r.at), Since: timeOf(r.since), RemindAt: timeOf(r.remindAt), Snoozed: timeOf(r.snoozed),
		Over: r.over, Dismissed: r.dismissed, Hushed: r.hushed, Reminded: r.reminded, FinishedFan: r.finishedFan,
	}
	report := session.Claim{Tool: r.reportTool, At: timeOf(r.reportAt), Once: r.report != ""}
	ending := coordinator.Ending{At: timeOf(r.endingAt), Reported: r.endingReported, Crashed: r.endingCrashed, Dir: r.endingDir}
	err := errors.Join(
		e.Kind.UnmarshalText([]byte(r.event)),
		report.States.UnmarshalText([]byte(r.report)),
		ending.State.UnmarshalText([]byte(r.ending)),
	)
	return coordinator.Record{
		Key: r.key, Provider: r.provider, Number: r.number, Arrived: timeOf(r.arrived), Left: timeOf(r.left),
		Attention: attention.Memory{Event: e, QuietTold: timeOf(r.quietTold)}, Name: r.name, Muted: r.muted, Report: report, Ending: ending,
	}, err
}

func nanos(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixNano()
}

func timeOf(nanos int64) time.Time {
	if nanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanos)
}

func (s *Store) loadSessions() error {
	rows, err := s.db.Query("SELECT * FROM seat")
	if err != nil {
		return err
	}
	defer rows.Close()
	s.sessionRows = map[string]sessionRow{}
	for rows.Next() {
		var r sessionRow
		if err := rows.Scan(r.columns()...); err != nil {
			return err
		}
		record, _ := r.record() // a state that is not known costs the session its alert, and nothing else
		s.sessionRows[record.ID()] = r
	}
	return rows.Err()
}

// Recall returns the coordinator's memory, and when it was saved.
func (s *Store) Recall() (m coordinator.Memory, saved time.Time, err error) {
	var at int64
	err = s.db.QueryRow(`SELECT
		ifnull((SELECT value FROM setting WHERE name = 'selected'), ''),
		ifnull((SELECT CAST(value AS INTEGER) FROM setting WHERE name = 'saved'), 0)`).Scan(&m.Selected, &at)
	if err != nil {
		return m, saved, s.wrapError("read", err)
	}
	for _, r := range s.sessionRows {
		record, _ := r.record() // as when it was loaded
		m.Records = append(m.Records, record)
	}
	return m, timeOf(at), nil
}

// Remember saves the coordinator's memory, writing only the rows that changed. Calls must not overlap.
func (s *Store) Remember(m coordinator.Memory, now time.Time) error {
	sessionRows := make(map[string]sessionRow, len(m.Records))
	for _, record := range m.Records {
		sessionRows[record.ID()] = rowOf(record)
	}
	replaceRow := "REPLACE INTO seat VALUES (?" + strings.Repeat(",?", len(new(sessionRow).columns())-1) + ")"
	err := s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("REPLACE INTO setting VALUES ('selected', ?), ('saved', CAST(? AS TEXT))", m.Selected, nanos(now))
		for id, r := range s.sessionRows {
			if _, kept := sessionRows[id]; !kept && err == nil {
				_, err = tx.Exec("DELETE FROM seat WHERE provider = ? AND number = ?", r.provider, r.number)
			}
		}
		for id, r := range sessionRows {
			if r != s.sessionRows[id] && err == nil {
				_, err = tx.Exec(replaceRow, r.columns()...)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	s.sessionRows = sessionRows
	return nil
}
