// Package store keeps what must outlive a restart in SQLite. It holds no conversation text.
package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	codes "modernc.org/sqlite/lib"

	"agentdeck/app/sqlitefile"
	"agentdeck/core/message"
)

const connectionOptions = "_pragma=busy_timeout(2000)&_pragma=secure_delete(1)&_pragma=synchronous(NORMAL)" +
	"&_pragma=wal_autocheckpoint(100)&_txlock=immediate"

// These are in the name of a store that was set aside.
const (
	damagedMark = ".damaged-"
	stampLayout = "20060102-150405.000"
)

var errDamaged = message.New("damaged", "damaged")

// Store is the open database.
type Store struct {
	// SetAside is where a damaged store was moved to make way for this one, if any.
	SetAside string
	// First is set if there has been no store here before.
	First bool
	// Unscrubbed says which copies of the store may still hold secrets, and why.
	Unscrubbed error

	db          *sql.DB
	path        string
	files       map[string]os.FileInfo // that the connection has open, by path
	sessionRows map[string]sessionRow  // as last saved, by id
}

// Open opens the store at path, or makes it. A damaged one is set aside, never deleted.
func Open(path string) (*Store, error) {
	s := &Store{path: path, First: Unused(path)}
	if err := s.openOrReplace(); err != nil {
		if s.First { // so that the next start is the first again
			_ = sqlitefile.Remove(path) // the failure to open is the one to tell
		}
		return nil, s.wrapError("open", err)
	}
	s.noteFiles()
	s.Unscrubbed = scrubCopies(path)
	return s, nil
}

// openOrReplace opens the store, or if that is damaged, sets it aside and makes a new one.
func (s *Store) openOrReplace() error {
	err := s.open()
	if !damaged(err) {
		return err
	}
	s.SetAside = s.path + damagedMark + time.Now().Format(stampLayout)
	if err := sqlitefile.Rename(s.path, s.SetAside); err != nil {
		return err
	}
	return s.open()
}

// remedies are by SQLite's primary result code.
var remedies = map[int]string{
	codes.SQLITE_ERROR:   "; it is not damaged, so report this, or move the file away to start afresh",
	codes.SQLITE_BUSY:    "; close the other program that has it open",
	codes.SQLITE_FULL:    "; check that its disk has room",
	codes.SQLITE_IOERR:   "; check that its disk has room",
	codes.SQLITE_CORRUPT: "; restart AgentDeck, which sets it aside",
}

// wrapError says what could not be done with the store, and adds a remedy if one is known.
func (s *Store) wrapError(verb string, err error) error {
	return message.New("store_failed", "cannot {verb} the store {path}: {cause}{remedy}", verb, s.path, err, remedies[sqlitefile.Code(err)])
}

// Unused reports whether there is neither a store at path, nor one that was set aside.
func Unused(path string) bool {
	entries, _ := os.ReadDir(filepath.Dir(path)) // no folder, no store
	return !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), filepath.Base(path)) })
}

func (s *Store) open() error {
	db, err := sqlitefile.Open(s.path, connectionOptions)
	if err != nil {
		return err
	}
	s.db = db
	if err := s.prepare(); err != nil {
		s.db.Close()
		return err
	}
	return nil
}

func tooNew(version int) error {
	return message.New(message.FormatTooNew,
		"a newer AgentDeck wrote it (format {found}, not {known}); upgrade, or move the file away", version, len(migrations))
}

// CheckFormat refuses a store that a newer AgentDeck wrote. Another process may have it open. Any other trouble is left to [Open].
func CheckFormat(path string) error {
	db, err := sqlitefile.Connect(path, "mode=ro&_pragma=busy_timeout(2000)")
	if err != nil {
		return nil
	}
	defer db.Close()
	var version int
	_ = db.QueryRow("PRAGMA user_version").Scan(&version) // it stays 0 if it cannot be read
	if version <= len(migrations) {
		return nil
	}
	s := &Store{path: path}
	return s.wrapError("open", tooNew(version))
}

// prepare checks the store and brings it to the present version.
func (s *Store) prepare() error {
	var version int
	var health string
	if err := s.db.QueryRow("SELECT * FROM pragma_user_version, pragma_quick_check LIMIT 1").Scan(&version, &health); err != nil {
		return err
	}
	switch {
	case version > len(migrations):
		return tooNew(version)
	case health != "ok" || version < 0:
		return errDamaged
	}
	if err := s.migrate(version); err != nil {
		return err
	}
	// The checkpoint empties the log, which holds each page as it was before a migration.
	if _, err := s.db.Exec("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.loadSessions()
}

func damaged(err error) bool { return sqlitefile.Damaged(err) || errors.Is(err, errDamaged) }

// eachRow calls scan for each row of a query.
func (s *Store) eachRow(query string, scan func(*sql.Rows) error, args ...any) error {
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return s.wrapError("read", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return s.wrapError("read", err)
		}
	}
	if err := rows.Err(); err != nil {
		return s.wrapError("read", err)
	}
	return nil
}

func (s *Store) write(work func(*sql.Tx) error) error {
	if err := s.transact(work); err != nil {
		return s.wrapError("write", err)
	}
	return nil
}

func (s *Store) transact(work func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return err
	}
	return tx.Commit()
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }
