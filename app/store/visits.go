package store

import (
	"database/sql"
	"time"

	"agentdeck/core/session"
)

// Fate is what has become of a [Visit].
type Fate string

// The fates.
const (
	Live    Fate = "live"
	Ended   Fate = "ended"
	Stopped Fate = "stopped" // it ended just before AgentDeck did, perhaps in a shutdown
	Lost    Fate = "lost"    // it died with the machine, or with its tmux
	Missed  Fate = "missed"  // it ended in some other way while AgentDeck was not running
)

// Visit is a conversation that an agent had open. Its ID is empty if the CLI gave none, and it has no title.
type Visit struct {
	session.Past
	Key  session.Key
	Fate Fate
	// Order is greater for a session that arrived later.
	Order int
	// Server is the tmux that it ran in, and Script the pid of its launch script. Each is zero if there was none.
	Server session.Key
	Script int
}

// Visits returns the visits, in the order in which they were saved.
func (s *Store) Visits() (visits []Visit, _ error) {
	err := s.eachRow("SELECT * FROM visit ORDER BY rowid", func(rows *sql.Rows) error {
		v := Visit{Key: session.Key{Host: session.Local}}
		var at int64
		err := rows.Scan(&v.Provider, &v.ID, &v.Profile, &v.Dir, &v.Home, &v.Key.PID, &v.Key.Start, &at, &v.Fate,
			&v.Order, &v.Server.PID, &v.Server.Start, &v.Script)
		if v.Server.PID != 0 {
			v.Server.Host = session.Local
		}
		v.At = time.Unix(0, at)
		visits = append(visits, v)
		return err
	})
	return visits, err
}

// SaveVisits replaces the visits.
func (s *Store) SaveVisits(visits []Visit) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM visit")
		for _, v := range visits {
			if err == nil {
				_, err = tx.Exec("INSERT INTO visit VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
					v.Provider, v.ID, v.Profile, v.Dir, v.Home, v.Key.PID, v.Key.Start, nanos(v.At), string(v.Fate),
					v.Order, v.Server.PID, v.Server.Start, v.Script)
			}
		}
		return err
	})
}
