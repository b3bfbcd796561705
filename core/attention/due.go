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
	// awayAfter is how long after their last input the person is taken to have left.
	awayAfter = 10 * time.Minute
	// No event tells when the person looks away, or when the time zone changes, so a notice that is held back is checked again.
	recheckViewedAfter = 5 * time.Second
	recheckQuietAfter  = 10 * time.Second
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

// Away reports whether the person has provably left. On a desktop that tells nothing, they never have.
func (p Presence) Away(now time.Time) bool {
	idle := !p.LastInput.IsZero() && now.Sub(p.LastInput) >= awayAfter
	return p.Locked || idle
}

// Notices lists the snapshot's causes for a notification, at most one for each session.
// An alert that was focused or ignored is not among them.
func Notices(s *session.Snapshot) []Notice {
	var notices []Notice
	for _, a := range s.Alerts {
		agent := s.Find(a.Session)
		if agent == nil || (a.Hushed && !agent.Muted) {
			continue
		}
		notices = append(notices, Notice{Session: a.Session, Kind: a.Kind, Since: a.Since, Ring: a.Ring})
		if !agent.Muted {
			notices = append(notices, sharedNotices(s, a)...)
		}
	}
	for i := range s.Sessions {
		if agent := &s.Sessions[i]; !agent.QuietSince.IsZero() {
			notices = append(notices, Notice{Session: agent.ID, Kind: session.Running, Since: agent.QuietSince, Ring: agent.QuietRing})
		}
	}
	return notices
}

// Wanted returns the notices that the desktop has yet to show. It settles those that the
// person does not want: of a muted session, or of a kind that is turned off.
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

// Due returns those of the wanted notices that are to be shown now, and how soon to ask again, or 0.
// During a pause or quiet hours none is due. Nor is one whose session the person is looking at.
// What is held back stays owed.
//
// looking returns those of the given sessions that the person is looking at. It is costly, so its answer is reused for a while.
func (l *Ledger) Due(wanted []Notice, p prefs.Prefs, now time.Time, looking func(ids []string) []string) (due []Notice, again time.Duration) {
	switch {
	case len(wanted) == 0:
		return nil, 0
	case p.Silent(now):
		return nil, recheckQuietAfter
	}
	if wait := l.viewedFor(wanted, now); wait > 0 {
		return nil, wait
	}
	ids := make([]string, len(wanted))
	for i, n := range wanted {
		ids[i] = n.Session
	}
	viewed := looking(ids)
	l.viewedAt = map[string]time.Time{}
	for _, n := range wanted {
		if slices.Contains(viewed, n.Session) {
			l.viewedAt[n.Session] = now
			again = recheckViewedAfter
		} else {
			due = append(due, n)
		}
	}
	return due, again
}

// viewedFor returns how much longer all the notices count as being looked at, without asking again.
func (l *Ledger) viewedFor(notices []Notice, now time.Time) time.Duration {
	wait := recheckViewedAfter
	for _, n := range notices {
		viewedAt := l.viewedAt[n.Session]
		if viewedAt.IsZero() || viewedAt.After(now) {
			return 0
		}
		wait = min(wait, viewedAt.Add(recheckViewedAfter).Sub(now))
	}
	return wait
}
