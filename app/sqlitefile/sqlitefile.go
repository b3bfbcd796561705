// Package sqlitefile handles one of AgentDeck's own SQLite databases as a set of files.
package sqlitefile

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"agentdeck/providers/atomicfile"
)

// Suffixes end the names of a database's files. The main one is last, so that no log outlives it.
var Suffixes = [...]string{"-wal", "-shm", "-journal", ""}

// Open returns the one connection to the database at path. If there is none, it makes one that only its owner can read.
func Open(path, options string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite would make it readable by all. Its journal takes the same mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	file.Close()
	db, err := Connect(path, options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// Connect returns a handle on the database at path, given the options of a connection's URL.
func Connect(path, options string) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return sql.Open("sqlite", source.String())
}

// Code returns SQLite's primary result code, or SQLITE_OK for an error that is not SQLite's.
func Code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return codes.SQLITE_OK
}

// Damaged reports whether SQLite found the file corrupt. Any other error may be our own fault, or pass.
func Damaged(err error) bool {
	code := Code(err)
	return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
}

// Rename moves a database that is closed.
func Rename(path, to string) error {
	return eachFile(func(suffix string) error { return atomicfile.Rename(path+suffix, to+suffix) })
}

// Remove deletes a database that is closed, if there is one.
func Remove(path string) error {
	return eachFile(func(suffix string) error { return os.Remove(path + suffix) })
}

func eachFile(do func(suffix string) error) error {
	for _, suffix := range Suffixes {
		err := do(suffix)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}
