package attention

import (
	"slices"
	"time"

	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

const (
	// presentFor is how long after their last input the person is taken to be at the machine.
	presentFor = 30 * time.Second
	// Nothing says when the person turns away, or when the time zone changes, so a held notice is tried again.
	lookAgainAfter  = 5 * time.Second
	quietAgainAfter = 10 * time.Second
)

// Presence is what the machine knows of the person.
type Presence struct {
	// LastInput is zero if nothing tells of it.
	LastInput time.Time
	Locked    bool
}

// Present reports whether someone is provably there. Without that, a window in front is not being looked at.
func (p Presence) Present(now time.Time) bool {
	return !p.Locked && now.Sub(p.LastInput) < presentFor && !session.Ahead(p.LastInput, now)
}

// Notices lists what stands in a snapshot, at most one for each session. An alert that was focused or ignored is not among them.
func Notices(s *session.Snapshot) []Notice {
	var notices []Notice
	for _, a := range s.Alerts {
		if agent := s.Find(a.Session); agent != nil && (!a.Hushed || agent.Muted) {
			notices = append(notices, Notice{Session: a.Session, Kind: a.Kind, Since: a.Since, Ring: a.Ring})
		}
	}
	for i := range s.Sessions {
		if agent := &s.Sessions[i]; !agent.QuietSince.IsZero() {
			notices = append(notices, Notice{Session: agent.ID, Kind: session.Running, Since: agent.QuietSince, Ring: agent.QuietRing})
		}
	}
	return notices
}

// Wanted returns the notices that the desktop owes. It settles those that the person has
// said they never want: of a muted session, or of a kind that is turned off.
func (l *Ledger) Wanted(s *session.Snapshot) (wanted []Notice) {
	var unwanted []Notice
	for _, n := range l.Owed(Notices(s)) {
		if s.Find(n.Session).Muted || !slices.Contains(s.Prefs.Notify, n.preference()) {
			unwanted = append(unwanted, n)
		} else {
			wanted = append(wanted, n)
		}
	}
	l.Settle(unwanted...)
	return wanted
}

// preference is one of [prefs.Kinds].
func (n Notice) preference() string {
	if n.Kind == session.Running {
		return prefs.Quiet
	}
	return n.Kind.String()
}

// Due returns those of the wanted notices that are to be told now, and how soon to ask again, or 0. The rest stay
// owed: all during a pause or quiet hours, and those whose sessions, by the word of looking, the person is looking at.
// looking is costly, and is asked no more often than the notices need.
func (l *Ledger) Due(wanted []Notice, p prefs.Prefs, now time.Time, looking func(ids []string) []string) (due []Notice, again time.Duration) {
	switch {
	case len(wanted) == 0:
		return nil, 0
	case p.Silent(now):
		return nil, quietAgainAfter
	}
	if wait := l.nextLook(wanted, now); wait > 0 {
		return nil, wait
	}
	ids := make([]string, len(wanted))
	for i, n := range wanted {
		ids[i] = n.Session
	}
	viewed := looking(ids)
	l.looked = map[string]time.Time{}
	for _, n := range wanted {
		if slices.Contains(viewed, n.Session) {
			l.looked[n.Session], again = now, lookAgainAfter
		} else {
			due = append(due, n)
		}
	}
	return due, again
}

// nextLook returns how long the last look still holds for all the notices.
func (l *Ledger) nextLook(notices []Notice, now time.Time) time.Duration {
	wait := lookAgainAfter
	for _, n := range notices {
		looked := l.looked[n.Session]
		if looked.IsZero() || looked.After(now) {
			return 0
		}
		wait = min(wait, looked.Add(lookAgainAfter).Sub(now))
	}
	return wait
}
