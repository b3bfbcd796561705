package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/sqlitefile"
	"agentdeck/core/lazy"
	"agentdeck/core/message"
)

// wholeValuesTable is in the schema of each store from before [digestsOnly].
const wholeValuesTable = "CREATE TABLE approved "

// scrubCopies removes the values of approved settings from the files beside
// the store that are named after it: stores that were set aside, and backups.
func scrubCopies(path string) (failed error) {
	dir, base := filepath.Split(path)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		suffix, named := strings.CutPrefix(entry.Name(), base)
		if !named || slices.Contains(sqlitefile.Suffixes[:], suffix) || !entry.Type().IsRegular() {
			continue
		}
		err := scrubCopy(path + suffix)
		if err != nil && !errors.Is(err, os.ErrNotExist) { // a backup's log goes when that is migrated
			failed = errors.Join(failed, message.New("copy_may_hold_secrets",
				"{path} may hold secrets from the config; delete it ({cause})", path+suffix, err))
		}
	}
	return failed
}

// scrubCopy migrates an intact backup, so that it stays usable. In any other file it overwrites the values.
func scrubCopy(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	isDatabase := bytes.HasPrefix(data, []byte("SQLite format 3\x00"))
	if !isDatabase || strings.Contains(filepath.Base(path), damagedMark) {
		return blankValues(path, data)
	}
	log, _ := os.ReadFile(path + "-wal") // there may be none
	if !bytes.Contains(data, []byte(wholeValuesTable)) && !bytes.Contains(log, []byte(wholeValuesTable)) {
		return nil
	}
	backup := &Store{path: path}
	err = backup.open()
	if damaged(err) {
		return blankValues(path, data)
	}
	if err != nil {
		return err
	}
	return backup.Close()
}

var (
	// textRun matches as much of a row as lies in one page. A value is JSON, which has no control character, and a row starts with one.
	textRun = lazy.Regexp(`[^\x00-\x1f\x{fffd}]+`)
	// valueSign is in the first and the last part of each value that has a string, and in the key of a tool.
	valueSign = lazy.Regexp(`[\[{]"|"[\]}]|delegate\.allow\.`)
)

// wholePage is a little less than the text that a page holds when it lies in the middle of one value.
const wholePage = 4000

// blankValues overwrites, in place, all text that can be part of a value. It trusts nothing of the file's structure.
func blankValues(path string, data []byte) error {
	if !valueSign().Match(data) {
		return nil
	}
	blanked := textRun().ReplaceAllFunc(data, func(run []byte) []byte {
		if len(run) < wholePage && !valueSign().Match(run) {
			return run
		}
		return bytes.Repeat([]byte{' '}, len(run))
	})
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close() // for the early returns
	if _, err := file.Write(blanked); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}
