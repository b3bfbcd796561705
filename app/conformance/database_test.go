package conformance

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite"
)

func isDatabase(name string) bool {
	return slices.Contains([]string{".db", ".sqlite"}, filepath.Ext(name))
}

// dump returns statements, one a line, that make the tables and columns which the provider knows.
func dump(path string, words vocabulary, unread ...string) ([]byte, error) {
	db, err := sql.Open("sqlite", "file:"+path+"?mode=ro&_pragma=busy_timeout(10000)")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tables, err := query(db, `SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name`)
	if err != nil {
		return nil, err
	}
	var out []byte
	for _, table := range tables {
		if name := table[0]; words.has(name) && !slices.Contains(unread, name) {
			if out, err = dumpTable(out, db, name, words); err != nil {
				return nil, fmt.Errorf("%s: table %s: %w", path, name, err)
			}
		}
	}
	return out, nil
}

func dumpTable(out []byte, db *sql.DB, table string, words vocabulary) ([]byte, error) {
	all, err := query(db, `SELECT name FROM pragma_table_info(?)`, table)
	if err != nil {
		return nil, err
	}
	var columns []string
	for _, column := range all {
		if words.has(column[0]) {
			columns = append(columns, `"`+column[0]+`"`)
		}
	}
	if len(columns) == 0 {
		return out, nil
	}
	list := strings.Join(columns, ", ")
	out = fmt.Appendf(out, "CREATE TABLE IF NOT EXISTS %q (%s)\n", table, list)
	rows, err := query(db, fmt.Sprintf("SELECT rowid, quote(%s) FROM %q", strings.Join(columns, "), quote("), table))
	for _, row := range rows {
		for i, literal := range row {
			if text := strings.ReplaceAll(strings.Trim(literal, "'"), "''", "'"); strings.HasPrefix(literal, "'{") && gjson.Valid(text) {
				literal = "'" + strings.ReplaceAll(string(words.trim(gjson.Parse(text))), "'", "''") + "'"
			}
			row[i] = strings.ReplaceAll(literal, "\n", "'||char(10)||'")
		}
		out = fmt.Appendf(out, "REPLACE INTO %q (rowid, %s) VALUES (%s)\n", table, list, strings.Join(row, ", "))
	}
	return out, err
}

func query(db *sql.DB, statement string, args ...any) (all [][]string, err error) {
	rows, err := db.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		row, into := make([]string, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		err = rows.Scan(into...)
		all = append(all, row)
	}
	if err != nil {
		return nil, err
	}
	return all, rows.Err()
}

// execute runs statements as one transaction.
func execute(path string, statements []string) error {
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec("BEGIN;" + strings.Join(statements, ";") + ";COMMIT")
	return err
}
