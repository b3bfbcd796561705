// Package ledger keeps in a file what the person has been told, and is still owed.
package ledger

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"

	"agentdeck/core/attention"
	"agentdeck/providers/atomicfile"
)

// Open returns the ledger that is kept at path. If the file cannot be used, the worst that follows is a notice told twice.
func Open(path string, log *slog.Logger) *attention.Ledger {
	entries, err := read(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		log.Warn("cannot read what was told", "file", path, "error", err)
	}
	return attention.NewLedger(entries, func(entries map[string]attention.Entry) {
		if err := atomicfile.WriteJSON(path, entries); err != nil {
			log.Warn("cannot note what was told", "error", err)
		}
	})
}

func read(path string) (map[string]attention.Entry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries map[string]attention.Entry
	err = json.Unmarshal(data, &entries)
	return entries, err
}
