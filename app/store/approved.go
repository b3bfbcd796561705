package store

import (
	"database/sql"

	"agentdeck/app/config"
)

// The store's first format did not say which config an approval was for. Those
// are kept under this ID, and serve each config that has none of its own until one claims them.
const unclaimed = ""

// Approved returns the guarded settings that the person has approved in a config.
func (s *Store) Approved(file config.File) (config.Approved, error) {
	own, err := s.approvedIn(file.ID())
	if err != nil || len(own) > 0 {
		return own, err
	}
	return s.approvedIn(unclaimed)
}

func (s *Store) approvedIn(id string) (config.Approved, error) {
	approved := config.Approved{}
	err := s.eachRow("SELECT name, digest, plain, removed FROM approval WHERE config = ?", func(rows *sql.Rows) error {
		var (
			key      string
			approval config.Approval
			removed  int64
		)
		if err := rows.Scan(&key, &approval.Digest, &approval.Plain, &removed); err != nil {
			return err
		}
		approval.Removed = timeOf(removed)
		approved[key] = approval
		return nil
	}, id)
	return approved, err
}

// Approve replaces a config's approvals. The usual config claims the unclaimed
// ones, and so does another that has every one of their settings.
func (s *Store) Approve(file config.File, approved config.Approved) error {
	return s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM approval WHERE config = ?", file.ID()); err != nil {
			return err
		}
		if err := insertApprovals(tx, file.ID(), approved); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM approval WHERE config = ?1 AND (?3 OR NOT EXISTS (
			SELECT name FROM approval WHERE config = ?1 EXCEPT SELECT name FROM approval WHERE config = ?2 AND removed = 0))`,
			unclaimed, file.ID(), file.Optional)
		return err
	})
}

func insertApprovals(tx *sql.Tx, id string, approved config.Approved) error {
	for key, a := range approved {
		if _, err := tx.Exec("INSERT INTO approval VALUES (?, ?, ?, ?, ?)", id, key, a.Digest, a.Plain, nanos(a.Removed)); err != nil {
			return err
		}
	}
	return nil
}
