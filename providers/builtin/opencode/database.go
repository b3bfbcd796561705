package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// database is one consistent reading of OpenCode's database. The same file holds
// credentials, so every query names its fields. The first error sticks, and later queries find nothing.
type database struct {
	ctx context.Context
	tx  *sql.Tx
	err error
}

// databasePath returns the real path of the agent's database, beside which its -wal file is.
func (b Brand) databasePath(a provider.Agent) string {
	path := cmp.Or(a.Env[b.variable("_DB")], b.databaseName(a))
	if filepath.IsAbs(path) {
		path = proc.HostPath(a.PID, path)
	} else {
		path = filepath.Join(a.Home, path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// databaseName picks among those of the release channels: the one that the process has open, or else the last written.
func (b Brand) databaseName(a provider.Agent) string {
	names, _ := fs.Glob(os.DirFS(a.Home), b.Name+"*.db") // the pattern is valid
	switch len(names) {
	case 0:
		return b.Name + ".db"
	case 1:
		return names[0]
	}
	for _, open := range proc.OpenFiles(a.PID) {
		if slices.Contains(names, filepath.Base(open)) {
			return filepath.Base(open)
		}
	}
	written := func(name string) int64 { return sqlite.Written(filepath.Join(a.Home, name)) }
	return slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(written(a), written(b)) })
}

// read gives use a reading of the database at path, and creates or changes no file.
func read(ctx context.Context, path string, use func(*database)) error {
	db, err := sqlite.OpenReadOnly(path)
	if err != nil {
		return err
	}
	defer db.Close()
	d := &database{ctx: ctx}
	d.tx, err = db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer d.tx.Rollback() //nolint:errcheck // nothing was written
	use(d)
	return d.err
}

// each scans every row of a query into the given variables, and calls row, if not nil, after each.
func (d *database) each(query string, args, into []any, row func()) {
	if d.err == nil {
		d.err = d.scan(query, args, into, row)
	}
}

func (d *database) hasTable(name string) bool {
	var found bool
	d.each(`SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = ?`, []any{name}, []any{&found}, nil)
	return found
}

func (d *database) scan(query string, args, into []any, row func()) error {
	rows, err := d.tx.QueryContext(d.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for d.err == nil && rows.Next() { // row may run queries of its own
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if row != nil {
			row()
		}
	}
	if d.err != nil {
		return d.err
	}
	return rows.Err()
}

// millis is a time as OpenCode writes it: Unix milliseconds, or 0 for none.
type millis int64

func (m millis) time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m))
}
