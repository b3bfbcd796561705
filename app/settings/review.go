package settings

import (
	"errors"
	"os"
	"time"

	"agentdeck/app/config"
	"agentdeck/app/paths"
	"agentdeck/app/store"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
	"agentdeck/providers/proc"
)

// Review is [Reloader.Review] for when no coordinator runs. This process is the caller, and permit may refuse it.
func Review(p paths.Paths, file config.File, r protocol.Approval, permit func(session.Caller) error) ([]protocol.ConfigChange, error) {
	wanted, err := file.Settings(p.Rules())
	if err != nil {
		return nil, err
	}
	if store.Unused(p.Store()) && len(r.Changes) == 0 { // making the store would use up the first start
		if !r.Apply {
			return nil, nil
		}
		_, all := wanted.Unapproved()
		return all, permit(IdentifySelf(p, wanted, nil))
	}
	listener, err := p.Control().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return nil, message.New("starting_or_stopping", "AgentDeck is just starting or stopping; try again")
	}
	if err != nil {
		return nil, err
	}
	defer listener.Release()
	s, err := store.Open(p.Store())
	if err != nil {
		return nil, err
	}
	defer s.Close()
	sessions, err := lastSessions(s)
	if err != nil {
		return nil, err
	}
	if err := permit(IdentifySelf(p, wanted, sessions)); err != nil {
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

// IdentifySelf says who is behind this process while no coordinator runs. An agent then holds only the default grants.
func IdentifySelf(p paths.Paths, s config.Settings, sessions []session.Session) session.Caller {
	return caller.Identify(s.Catalog, os.Getpid(), caller.Known{
		Sessions:   sessions,
		Home:       p.Home,
		Granted:    config.Default().Granted,
		Foreground: caller.ReadForegroundLog(p.Foreground()),
		Unwatched:  true,
	})
}

// lastSessions lists the agents that were tracked when the coordinator stopped, and still run.
func lastSessions(s *store.Store) (sessions []session.Session, _ error) {
	m, _, err := s.Recall()
	for _, r := range m.Records {
		if proc.Alive(r.Key) {
			sessions = append(sessions, session.Session{ID: r.ID(), Key: r.Key, Place: session.Place{Provider: r.Provider}})
		}
	}
	return sessions, err
}
