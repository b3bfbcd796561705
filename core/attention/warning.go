package attention

import (
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
)

// Warnings returns the nearly used limits that the person has yet to be warned of. Each window warns once until it resets.
// A warning foretells an error, so whoever wants no notification of errors gets none.
func (l *Ledger) Warnings(s *session.Snapshot, now time.Time) []session.AccountLimit {
	if !slices.Contains(s.Prefs.Notify, session.Error.String()) {
		return nil
	}
	var owed []session.AccountLimit
	for _, limit := range s.Limits() {
		// Readings of one window differ by seconds about its reset, so that time cannot name the window.
		inWarnedWindow := limit.At.Before(l.entries[warningKey(limit)].Since)
		switch {
		case inWarnedWindow, !limit.NearlyUsed(now):
		case hasStopped(s, limit):
			l.Warned(limit)
		default:
			owed = append(owed, limit)
		}
	}
	return owed
}

// hasStopped reports whether the limit has stopped a session, whose alert then says more than a warning would.
func hasStopped(s *session.Snapshot, limit session.AccountLimit) bool {
	for i := range s.Sessions {
		agent := &s.Sessions[i]
		reset := s.ResetOf(agent)
		if !reset.IsZero() && reset.Equal(limit.ResetsAt) && agent.Account() == limit.Account {
			return true
		}
	}
	return false
}

// Warned notes that the person has been warned of the limit.
func (l *Ledger) Warned(limit session.AccountLimit) {
	l.entries[warningKey(limit)] = Entry{Since: limit.Expires()}
	l.save(l.entries)
}

// warningKey has a space, which no session's id has.
func warningKey(limit session.AccountLimit) string {
	return fmt.Sprintf("%s %d", limit.Account, limit.WindowMinutes)
}
