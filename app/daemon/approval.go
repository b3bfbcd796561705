package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/store"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
	"agentdeck/providers/proc"
)

// identify says who is behind a process that calls on the control socket.
func (d *daemon) identify(pid int) session.Caller {
	if pid == os.Getpid() { // the app's own tray and window, whoever started it
		return session.ThePerson()
	}
	s := d.settings.Load()
	return caller.Identify(s.Catalog, pid, caller.Known{Sessions: d.Status().Live(), Home: d.Paths.Home, Granted: s.Granted, Foreground: d.foreground})
}

// do answers [protocol.Do].
func (d *daemon) do(ctx context.Context, in session.Intent) (session.Result, error) {
	if in.Op == session.OpNew || in.Op == session.OpResume || in.Op == session.OpReopen {
		in.Launch = dispatch.CallerOf(ctx).Bound(in.Launch)
	}
	return d.Do(ctx, in)
}

// review answers [protocol.Review].
func (d *daemon) review(_ context.Context, r protocol.Approval) ([]protocol.ConfigChange, error) {
	if r.File != "" && r.File != d.Config.Path {
		if !r.Apply && !r.Strict && len(r.Changes) == 0 {
			return nil, nil // nothing in that file is in force, or waits to be
		}
		return nil, fmt.Errorf("AgentDeck is running on %s, not on %s; quit it first", d.Config.Path, r.File)
	}
	return d.reload(r.Changes)
}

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
		if info, err := os.Stat(path); err == nil && info.ModTime().After(edited) {
			edited = info.ModTime()
		}
	}
	now := time.Now()
	if longAgo := now.Add(-2 * config.ReviveWithin); edited.Before(longAgo) {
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

// Review is [protocol.Review] for when no coordinator runs, with this process as the caller.
func Review(p paths.Paths, file config.File, r protocol.Approval) ([]protocol.ConfigChange, error) {
	wanted, err := file.Settings(p.Rules())
	if err != nil {
		return nil, err
	}
	permit := func(sessions []session.Session) error {
		known := caller.Known{
			Sessions: sessions, Home: p.Home, Granted: config.Default().Granted,
			Foreground: caller.ReadForegroundLog(p.Foreground()), Unwatched: true,
		}
		return dispatch.Permit(protocol.Review, caller.Identify(wanted.Catalog, os.Getpid(), known), r)
	}
	if store.Unused(p.Store()) && len(r.Changes) == 0 { // making the store would use up the first start
		if !r.Apply {
			return nil, nil
		}
		_, all := wanted.Unapproved()
		return all, permit(nil)
	}
	door, err := p.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return nil, errors.New("AgentDeck is just starting or stopping; try again")
	} else if err != nil {
		return nil, err
	}
	defer door.Release()
	s, err := store.Open(p.Store())
	if err != nil {
		return nil, err
	}
	defer s.Close()
	last, err := lastSessions(s)
	if err == nil {
		err = permit(last)
	}
	if err != nil {
		return nil, err
	}
	a, err := loadApprovals(s, file)
	if err != nil {
		return nil, err
	}
	if len(r.Changes) == 0 { // a mere look forgets no approval
		_, _, waiting := wanted.Restrict(a.current, time.Now())
		return waiting, nil
	}
	a.dateRemovals(wanted, p.Rules())
	_, waiting, err := a.narrow(wanted, r.Changes, time.Now())
	return waiting, err
}

// lastSessions lists the agents that were tracked when the coordinator stopped, and still run.
func lastSessions(s *store.Store) (sessions []session.Session, _ error) {
	m, _, err := s.Recall()
	for _, seat := range m.Seats {
		if proc.Alive(seat.Key) {
			sessions = append(sessions, session.Session{ID: seat.ID(), Key: seat.Key, Place: session.Place{Provider: seat.Provider}})
		}
	}
	return sessions, err
}
