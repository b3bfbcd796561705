package attention

import (
	"slices"
	"time"

	"agentdeck/core/session"
)

// ringsWithin is how long after its start a stop first rings at the latest. A later ring is the end of a snooze.
const ringsWithin = time.Minute

// MergeLimits keeps, of the alerts of sessions that one limit has stopped, only the first. It stands for them all.
// One that was found in silence gives way to one that rings. A muted session keeps its own, which never rings.
func MergeLimits(sessions []session.Session, alerts []session.Alert) []session.Alert {
	s := session.Snapshot{Sessions: sessions}
	var ringing, silent []*session.Session
	for _, a := range alerts {
		agent := s.Find(a.Session)
		switch {
		case agent == nil || agent.Muted || !agent.StoppedAtLimit():
		case a.Ring.IsZero():
			silent = append(silent, agent)
		default:
			ringing = append(ringing, agent)
		}
	}
	var firsts []*session.Session
	for _, agent := range slices.Concat(ringing, silent) {
		if slices.ContainsFunc(firsts, func(first *session.Session) bool { return s.AtSameLimit(first, agent) }) {
			alerts = slices.DeleteFunc(alerts, func(a session.Alert) bool { return a.Session == agent.ID })
			continue
		}
		firsts = append(firsts, agent)
	}
	return alerts
}

// sharedNotices returns a notice for each other session that the alert stands for.
func sharedNotices(s *session.Snapshot, a session.Alert) []Notice {
	var notices []Notice
	for _, other := range s.LimitStopOf(a.Session).Sessions {
		if !s.HasAlert(other.ID) {
			notices = append(notices, Notice{Session: other.ID, Kind: a.Kind, Since: other.Since, ToldBy: a.Session})
		}
	}
	return notices
}

// settleShared marks as told the notices that were told by another, so that none is news again when it gets the alert.
// It reports whether that changed anything.
func (l *Ledger) settleShared() (changed bool) {
	for _, n := range l.shared {
		told := Entry{Since: n.Since, Shared: true}
		if !l.entries[n.ToldBy].Owed && !l.entries[n.Session].equal(told) {
			l.entries[n.Session] = told
			changed = true
		}
	}
	return changed
}

// toldByAnother reports whether the person has heard of n in the notice of another session.
func toldByAnother(n Notice, last Entry) bool {
	return last.Shared && last.Since.Equal(n.Since) && n.Ring.Sub(n.Since) < ringsWithin
}
