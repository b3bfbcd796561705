package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"os"
	"path/filepath"
	"time"

	"agentdeck/app/paths"
	"agentdeck/app/sqlitefile"
	"agentdeck/providers/atomicfile"
)

// noteFiles remembers which files the open store has.
func (s *Store) noteFiles() {
	s.files = map[string]os.FileInfo{}
	for _, suffix := range sqlitefile.Suffixes {
		if info, err := paths.Identify(s.path + suffix); err == nil {
			s.files[s.path+suffix] = info
		}
	}
}

// inPlace reports whether each file that the store has open is still at its path.
func (s *Store) inPlace() bool {
	for path, file := range s.files {
		if !paths.IsAt(file, path) {
			return false
		}
	}
	return true
}

// Restore writes the store out again if one of its files was deleted, moved or replaced, and
// reports whether it did. The open connection still has all that they held. Calls must not overlap.
func (s *Store) Restore(ctx context.Context) (restored bool, _ error) {
	if s.inPlace() {
		return false, nil
	}
	if err := s.rewrite(ctx); err != nil {
		return false, s.wrapError("restore", err)
	}
	// The read makes the log, so that its file is known.
	_, err := s.db.Exec("PRAGMA journal_mode = WAL; SELECT count(*) FROM setting")
	s.noteFiles()
	if err != nil {
		return true, s.wrapError("restore", err)
	}
	return true, scrubCopies(s.path)
}

// rewrite copies the open database to a new file at its path. It holds the only
// connection throughout, so every other use waits, and then gets a new one.
func (s *Store) rewrite(ctx context.Context) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	draft := s.path + ".new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	if _, err := conn.ExecContext(context.WithoutCancel(ctx), "VACUUM INTO ?", draft); err != nil {
		return err
	}
	if err := s.makeRoomForDraft(); err != nil {
		return err
	}
	var renameErr error
	_ = conn.Raw(func(old any) error {
		_ = old.(driver.Conn).Close() // the draft has all that it could still write
		renameErr = atomicfile.Rename(draft, s.path)
		return driver.ErrBadConn // which takes it out of the pool
	})
	return renameErr
}

// makeRoomForDraft removes our write-ahead logs, which do not belong to the draft.
// If another store has been put at our path, it is kept under a new name, with its own logs.
func (s *Store) makeRoomForDraft() error {
	isOurs := func(path string) bool { return paths.IsAt(s.files[path], path) }
	_, err := os.Stat(s.path)
	foreign := err == nil && !isOurs(s.path)
	for _, suffix := range sqlitefile.Suffixes {
		log := s.path + suffix
		foreignLog := foreign && !isOurs(log)
		if suffix == "" || foreignLog {
			continue
		}
		if err := os.Remove(log); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	if !foreign {
		return nil
	}
	return sqlitefile.Rename(s.path, s.path+".replaced-"+time.Now().Format(stampLayout))
}
