package settings

import (
	"maps"
	"os"
	"path/filepath"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/store"
	"agentdeck/core/protocol"
)

// approvals are those of one config.
type approvals struct {
	store *store.Store
	file  config.File
	// current has the values that this process has read too, which the store never gets.
	current config.Approved
	saved   bool // whether the store has current
}

func loadApprovals(s *store.Store, file config.File) (*approvals, error) {
	current, err := s.Approved(file)
	return &approvals{store: s, file: file, current: current}, err
}

// narrow holds wanted to what is approved, with the given changes too. If the
// store cannot be written, the changes do not count, but what wanted takes away does.
func (a *approvals) narrow(wanted config.Settings, changes []protocol.ConfigChange, now time.Time) (config.Settings, []protocol.ConfigChange, error) {
	inForce, kept, waiting := wanted.Restrict(a.current.With(changes), now)
	if a.saved && maps.Equal(kept, a.current) {
		return inForce, waiting, nil
	}
	err := a.store.Approve(a.file, kept)
	if err != nil {
		inForce, kept, waiting = wanted.Restrict(a.current, now)
	}
	a.current = kept
	a.saved = err == nil
	return inForce, waiting, err
}

// dateRemovals dates what was taken out of the files while no coordinator ran, by when they last changed.
func (a *approvals) dateRemovals(wanted config.Settings, rules string) {
	var edited time.Time
	for _, path := range []string{a.file.Path, filepath.Dir(a.file.Path), rules} {
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(edited) {
			edited = info.ModTime()
		}
	}
	now := time.Now()
	longAgo := now.Add(-2 * config.ReviveWithin)
	if edited.Before(longAgo) {
		edited = longAgo
	}
	_, kept, _ := wanted.Restrict(a.current, now)
	for key, approval := range kept {
		if approval.Removed.Equal(now) {
			approval.Removed = edited
			a.current[key] = approval
		}
	}
}
