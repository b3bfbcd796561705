package historydb

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"time"

	"agentdeck/app/paths"
	"agentdeck/app/sqlitefile"
	"agentdeck/core/message"
)

// The cache is small, since a report reads each page once.
const connectionOptions = "_pragma=busy_timeout(2000)&_pragma=secure_delete(1)&_pragma=synchronous(NORMAL)" +
	"&_pragma=cache_size(-256)&_pragma=wal_autocheckpoint(200)&_txlock=immediate"

// format is the version of the schema. A change to it needs the next number, and a migration.
const format = 1

// Times are in milliseconds since 1970. A state is stored by its name.
const schema = `
CREATE TABLE meta (
	checkpoint INTEGER NOT NULL, -- the last moment known to have been watched, or 0
	kept_since INTEGER NOT NULL  -- all before this was cleared or has expired
);
INSERT INTO meta VALUES (0, 0);

CREATE TABLE session (
	id        INTEGER PRIMARY KEY,
	key       TEXT NOT NULL UNIQUE,
	name      TEXT NOT NULL,
	provider  TEXT NOT NULL,
	title     TEXT NOT NULL,
	task      TEXT NOT NULL,
	uncounted INTEGER NOT NULL, -- it is no script, and has never given its tokens
	started   INTEGER NOT NULL,
	last_seen INTEGER NOT NULL,
	place     INTEGER NOT NULL, -- its latest
	state     TEXT NOT NULL,
	since     INTEGER           -- when that state began, or NULL while it is not watched
);
CREATE INDEX session_last_seen ON session (last_seen);
CREATE INDEX session_watched ON session (since) WHERE since IS NOT NULL;

CREATE TABLE place (
	id           INTEGER PRIMARY KEY AUTOINCREMENT,
	session      INTEGER NOT NULL,
	dir          TEXT NOT NULL,
	branch       TEXT NOT NULL,
	model        TEXT NOT NULL,
	conversation TEXT NOT NULL
);
CREATE INDEX place_session ON place (session);

-- A state that is over. The rows lie in order of time, so a day is read at the same cost however many are kept.
CREATE TABLE span (
	until INTEGER NOT NULL,
	place INTEGER NOT NULL,
	since INTEGER NOT NULL,
	state TEXT NOT NULL,
	PRIMARY KEY (until, place, since)
) WITHOUT ROWID;

CREATE TABLE mark (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	counter TEXT NOT NULL UNIQUE,
	place   INTEGER NOT NULL, -- where the conversation last had a turn
	seen    INTEGER NOT NULL,
	data    TEXT NOT NULL     -- a history.Mark
);

CREATE TABLE usage (
	until    INTEGER NOT NULL,
	since    INTEGER NOT NULL,
	place    INTEGER NOT NULL,
	mark     INTEGER NOT NULL,
	turns    INTEGER NOT NULL,
	known    INTEGER NOT NULL, -- known and lacks are history.Figures
	lacks    INTEGER NOT NULL,
	input    INTEGER NOT NULL,
	cached   INTEGER NOT NULL,
	output   INTEGER NOT NULL,
	nano_usd INTEGER NOT NULL,
	added    INTEGER NOT NULL,
	removed  INTEGER NOT NULL
);
CREATE INDEX usage_until ON usage (until);
CREATE INDEX usage_lacking ON usage (mark) WHERE lacks != 0;

CREATE TABLE gap (
	cause TEXT NOT NULL,
	since INTEGER NOT NULL,
	until INTEGER        -- NULL while it lasts
);
CREATE INDEX gap_until ON gap (until);
`

// database is the open file.
type database struct {
	*sql.DB
	path string
	file os.FileInfo
}

// open opens the file at path, or makes it. It reads only the header, so its cost does not grow with the file.
func open(ctx context.Context, path string) (*database, error) {
	db, err := sqlitefile.Open(path, connectionOptions)
	if err != nil {
		return nil, err
	}
	d := &database{DB: db, path: path}
	if err := d.prepare(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return d, nil
}

func (d *database) prepare(ctx context.Context) error {
	var version int
	err := d.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	if err != nil {
		return err
	}
	if version > format {
		return message.New(message.FormatTooNew,
			"a newer AgentDeck wrote it (format {found}, not {known}); upgrade, or move the file away", version, format)
	}
	if version < format {
		if err := d.create(ctx); err != nil {
			return err
		}
	}
	d.file, err = paths.Identify(d.path)
	return err
}

func (d *database) create(ctx context.Context) error {
	if _, err := d.ExecContext(ctx, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return d.transact(ctx, func(tx *transaction) {
		tx.exec(schema)
		tx.exec(fmt.Sprint("PRAGMA user_version = ", format))
	})
}

// inPlace reports whether the path still leads to the open file.
func (d *database) inPlace() bool { return paths.IsAt(d.file, d.path) }

// transaction keeps its first error, and does nothing after that.
type transaction struct {
	ctx context.Context //nolint:containedctx // it lasts for one call of transact
	tx  *sql.Tx
	err error
}

// transact commits all that work does, or none of it.
func (d *database) transact(ctx context.Context, work func(*transaction)) error {
	tx, err := d.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	t := &transaction{ctx: ctx, tx: tx}
	work(t)
	if t.err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return t.err
	}
	return tx.Commit()
}

func (t *transaction) exec(query string, args ...any) {
	if t.err == nil {
		_, t.err = t.tx.ExecContext(t.ctx, query, args...)
	}
}

// each scans each row of a query into the given variables, and then calls use, unless that is nil.
func (t *transaction) each(query string, args, into []any, use func()) {
	if t.err != nil {
		return
	}
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		t.err = err
		return
	}
	defer rows.Close()
	for t.err == nil && rows.Next() {
		t.err = rows.Scan(into...)
		if t.err == nil && use != nil {
			use()
		}
	}
	t.fail(rows.Err())
}

// fail keeps err, unless there is an earlier one.
func (t *transaction) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// meta returns the last moment known to have been watched, and the first of which anything is kept.
func (t *transaction) meta() (checkpoint, keptSince time.Time) {
	var watched, kept int64
	t.each("SELECT checkpoint, kept_since FROM meta", nil, []any{&watched, &kept}, nil)
	return timeAt(watched), timeAt(kept)
}

// millis is how a time is stored. The zero time is 0.
func millis(t time.Time) int64 { return max(0, t.UnixMilli()) }

func timeAt(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}
