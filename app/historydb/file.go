// Package historydb keeps the history in a SQLite file of its own, so that its size
// or damage never delays a start or touches the store. It holds no conversation text.
package historydb

import (
	"context"
	"errors"
	"os"
	"time"

	"agentdeck/app/sqlitefile"
	"agentdeck/core/history"
	"agentdeck/core/message"
)

// damagedSuffix ends the name under which the last damaged file is kept.
const damagedSuffix = ".damaged"

// errDamaged is a row that no writer can have stored.
var errDamaged = message.New("damaged", "damaged")

func damaged(err error) bool { return sqlitefile.Damaged(err) || errors.Is(err, errDamaged) }

// Read answers q from the file at path, while no [Recorder] has it. What is older than keep is left out.
func Read(ctx context.Context, path string, keep time.Duration, q history.Query, now time.Time) (history.Report, error) {
	if keep == 0 {
		return history.Report{}, errOff
	}
	q = q.Bounded(now)
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return history.NewReport(q), nil
	}
	db, err := open(ctx, path)
	if err != nil {
		return history.Report{}, cannotRead(path, err)
	}
	defer db.Close()
	var report history.Report
	err = db.transact(ctx, func(t *transaction) { report = read(t, q, now.Add(-keep), time.Time{}) })
	if err != nil {
		return history.Report{}, cannotRead(path, err)
	}
	return report, nil
}

// Clear empties the file at path, while no [Recorder] has it open. It deletes the file, so its size or
// damage does not matter. The new one notes the time, so that no transcript brings back what came before.
func Clear(ctx context.Context, path string, now time.Time) error {
	if err := remove(path); err != nil {
		return message.New("history_not_cleared", "cannot clear the history: {cause}", err)
	}
	db, err := open(ctx, path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, "UPDATE meta SET kept_since = ?", millis(now)); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// remove deletes the file, and a damaged one that was kept beside it.
func remove(path string) error {
	return errors.Join(sqlitefile.Remove(path), sqlitefile.Remove(path+damagedSuffix))
}

// setAside keeps a damaged file in place of any earlier one.
func setAside(path string) error {
	if err := sqlitefile.Remove(path + damagedSuffix); err != nil {
		return err
	}
	return sqlitefile.Rename(path, path+damagedSuffix)
}

// expireDamaged deletes the damaged file once all that it holds is older than a time.
func expireDamaged(path string, before time.Time) error {
	info, err := os.Stat(path + damagedSuffix)
	if err == nil && info.ModTime().Before(before) {
		return sqlitefile.Remove(path + damagedSuffix)
	}
	return nil
}
