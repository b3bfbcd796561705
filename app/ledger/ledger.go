// Package ledger keeps in files what the person has been told, and is still owed.
package ledger

import (
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"os"
	"sync"

	"agentdeck/core/attention"
	"agentdeck/providers/atomicfile"
)

// Files holds the ledgers of one process. It is safe for concurrent use, and the zero value is ready.
type Files struct {
	mu sync.Mutex // guards saved, and orders the writes
	// saved is what each path is to hold.
	saved map[string]map[string]attention.Entry
}

// Open returns the ledger that is kept at path. If the file cannot be used, the worst that follows is a notice told twice.
func (f *Files) Open(path string, log *slog.Logger) *attention.Ledger {
	entries, err := read(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		log.Warn("cannot read what was told", "file", path, "error", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.saved == nil {
		f.saved = map[string]map[string]attention.Entry{}
	}
	f.saved[path] = entries
	return attention.NewLedger(entries, func(entries map[string]attention.Entry) {
		if err := f.save(path, entries); err != nil {
			log.Warn("cannot note what was told", "error", err)
		}
	})
}

func (f *Files) save(path string, entries map[string]attention.Entry) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.saved[path] = maps.Clone(entries)
	return atomicfile.WriteJSON(path, entries)
}

// Restore writes each ledger again whose file was deleted.
func (f *Files) Restore() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var failures []error
	for path, entries := range f.saved {
		_, err := os.Stat(path)
		if len(entries) > 0 && errors.Is(err, os.ErrNotExist) {
			failures = append(failures, atomicfile.WriteJSON(path, entries))
		}
	}
	return errors.Join(failures...)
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
