package store

import (
	"database/sql"
	"time"

	"agentdeck/core/session"
)

// RunStatus says whether a [Run] goes on, or how it ended.
type RunStatus string

// The statuses of a run.
const (
	Live    RunStatus = "live"
	Ended   RunStatus = "ended"
	Stopped RunStatus = "stopped" // it ended just before AgentDeck did, perhaps in a shutdown
	Lost    RunStatus = "lost"    // it died with the machine, or with its tmux
	Missed  RunStatus = "missed"  // it ended in some other way while AgentDeck was not running
)

// Run is a conversation that an agent had open, kept so that it can be resumed.
// Its ID is empty if the CLI gave none, and it has no title. It is a row of the table "visit".
type Run struct {
	session.Past
	Key    session.Key
	Status RunStatus
	// Arrival is greater for a session that arrived later.
	Arrival int
	// Server is the tmux that it ran in, and Script the pid of its launch script. Each is zero if there was none.
	Server session.Key
	Script int
	// Name is the one that the person gave the session, if any.
	Name string
}

// Runs returns the runs, in the order in which they were saved.
func (s *Store) Runs() ([]Run, error) {
	var runs []Run
	err := s.eachRow("SELECT * FROM visit ORDER BY rowid", func(rows *sql.Rows) error {
		r := Run{Key: session.Key{Host: session.Local}}
		var at int64
		err := rows.Scan(&r.Provider, &r.ID, &r.Profile, &r.Dir, &r.Home, &r.Key.PID, &r.Key.Start, &at, &r.Status,
			&r.Arrival, &r.Server.PID, &r.Server.Start, &r.Script, &r.Name)
		if err != nil {
			return err
		}
		if r.Server.PID != 0 {
			r.Server.Host = session.Local
		}
		r.At = time.Unix(0, at)
		runs = append(runs, r)
		return nil
	})
	return runs, err
}

// SaveRuns replaces the runs.
func (s *Store) SaveRuns(runs []Run) error {
	return s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM visit"); err != nil {
			return err
		}
		for _, r := range runs {
			_, err := tx.Exec("INSERT INTO visit VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
				r.Provider, r.ID, r.Profile, r.Dir, r.Home, r.Key.PID, r.Key.Start, nanos(r.At), string(r.Status),
				r.Arrival, r.Server.PID, r.Server.Start, r.Script, r.Name)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
