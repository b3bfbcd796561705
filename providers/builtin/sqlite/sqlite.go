// Package sqlite opens a CLI's database without changing it, and says when to read it again.
package sqlite

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// OpenReadOnly opens the database at path, and creates or changes no file.
func OpenReadOnly(path string) (*sql.DB, error) {
	// Even a reader marks its place in the -shm file, and creates that and the -wal
	// file, unless told not to. Without both, nobody has the database open, or it is just being opened or closed.
	options := "mode=ro&readonly_shm=1&_pragma=busy_timeout(1000)"
	for _, suffix := range []string{"-wal", "-shm"} {
		if _, err := os.Stat(path + suffix); err != nil {
			options = "mode=ro&immutable=1"
		}
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return sql.Open("sqlite", address.String())
}
