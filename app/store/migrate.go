package store

import (
	"database/sql"
	"fmt"

	"agentdeck/app/config"
)

// migrations[n] takes a store from version n to n+1, in one transaction. A released one never changes.
var migrations = []migration{
	statements(schema),
	digestApprovals,
	statements(endings),
	statements(runPanes),
	statements(runNames),
	statements(crashes),
	statements(finishedFans),
}

// digestsOnly is the first version that holds no setting's value that can be a secret.
const digestsOnly = 2

type migration func(*sql.Tx) error

// statements returns the migration that only runs some SQL.
func statements(text string) migration {
	return func(tx *sql.Tx) error {
		_, err := tx.Exec(text)
		return err
	}
}

// Times are nanoseconds since 1970, or 0 for none.
const schema = `
CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE approved (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE visit (
	provider TEXT NOT NULL, conversation TEXT NOT NULL, profile TEXT NOT NULL, dir TEXT NOT NULL, home TEXT NOT NULL,
	pid INTEGER NOT NULL, start INTEGER NOT NULL, at INTEGER NOT NULL, fate TEXT NOT NULL
) STRICT;
CREATE TABLE seat (
	provider TEXT NOT NULL, number INTEGER NOT NULL,
	host TEXT NOT NULL, pid INTEGER NOT NULL, start INTEGER NOT NULL, thread TEXT NOT NULL,
	arrived INTEGER NOT NULL, left_at INTEGER NOT NULL, quiet_told INTEGER NOT NULL,
	event TEXT NOT NULL, event_at INTEGER NOT NULL, event_since INTEGER NOT NULL, remind_at INTEGER NOT NULL,
	snoozed INTEGER NOT NULL, is_over INTEGER NOT NULL, dismissed INTEGER NOT NULL, hushed INTEGER NOT NULL, reminded INTEGER NOT NULL,
	name TEXT NOT NULL, muted INTEGER NOT NULL, said TEXT NOT NULL, said_tool TEXT NOT NULL, said_at INTEGER NOT NULL,
	PRIMARY KEY (provider, number)
) STRICT;
`

// finishedFans lets an alert go on saying that a whole fan has finished.
const finishedFans = `ALTER TABLE seat ADD COLUMN finished_fan TEXT NOT NULL DEFAULT '';`

// crashes tells a process that ended in mid-turn from one that only left prompts unsent.
const crashes = `ALTER TABLE seat ADD COLUMN ending_crashed INTEGER NOT NULL DEFAULT 0;`

// endings lets a session stay listed after its process has exited.
const endings = `
ALTER TABLE seat ADD COLUMN ending TEXT NOT NULL DEFAULT 'unknown';
ALTER TABLE seat ADD COLUMN ending_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seat ADD COLUMN ending_reported INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seat ADD COLUMN ending_dir TEXT NOT NULL DEFAULT '';
`

// runPanes adds to the table of the [Run] rows the tmux server and launch script of each.
const runPanes = `
ALTER TABLE visit ADD COLUMN arrival INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visit ADD COLUMN server_pid INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visit ADD COLUMN server_start INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visit ADD COLUMN script_pid INTEGER NOT NULL DEFAULT 0;
`

// runNames lets a rename outlast the session, for when its conversation is resumed.
const runNames = `ALTER TABLE visit ADD COLUMN name TEXT NOT NULL DEFAULT '';`

// digestApprovals replaces each approved value with its digest. With secure_delete on, the old table is overwritten.
func digestApprovals(tx *sql.Tx) error {
	approved, err := wholeApprovals(tx)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`DROP TABLE approved;
		CREATE TABLE approval (
			config TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, plain TEXT NOT NULL, removed INTEGER NOT NULL,
			PRIMARY KEY (config, name)
		) STRICT`)
	if err != nil {
		return err
	}
	return insertApprovals(tx, unclaimed, approved)
}

func wholeApprovals(tx *sql.Tx) (config.Approved, error) {
	rows, err := tx.Query("SELECT name, value FROM approved")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	approved := config.Approved{}
	for rows.Next() {
		var name, value string
		if err := rows.Scan(&name, &value); err != nil {
			return nil, err
		}
		key, approval := config.ApprovalOf(name, value)
		approved[key] = approval
	}
	return approved, rows.Err()
}

// migrate brings the store from a version to the present one. A step that fails changes nothing.
func (s *Store) migrate(version int) error {
	if version > 0 && version < digestsOnly {
		// This drops values in free pages. It comes first, so that a crash cannot skip it.
		if _, err := s.db.Exec("VACUUM"); err != nil {
			return err
		}
	}
	for ; version < len(migrations); version++ {
		err := s.transact(func(tx *sql.Tx) error {
			if err := migrations[version](tx); err != nil {
				return err
			}
			_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", version+1))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
