package coordinator

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// Limits, in characters, on text that comes from agents.
const (
	maxName  = 64
	maxTitle = 120
	maxPath  = 4096
)

// list returns the sessions and alerts as others may see them.
func (t *table) list() ([]session.Session, []session.Alert) {
	sessions := make([]session.Session, len(t.rows))
	alerts := []session.Alert{}
	for i, r := range t.rows {
		sessions[i] = r.session()
		if a, ok := r.tracker.Alert(r.id); ok && (r.place.DelegatedBy == "" || a.Kind.Blocked()) {
			if r.seat.Muted {
				a.Ring, a.Hushed = time.Time{}, true
			}
			alerts = append(alerts, a)
		}
	}
	attention.Sort(alerts)
	nameByFolder(sessions)
	markCollisions(sessions)
	return sessions, alerts
}

func (r *row) session() session.Session {
	s := session.Session{
		ID: r.id, Key: r.seat.Key, Place: r.place, Facts: r.facts, Outbox: r.outbox,
		State: r.verdict.State, Source: r.verdict.Source, Since: r.tracker.Since,
		Activity: session.Printable(r.verdict.Tool, maxName),
	}
	s.Name, s.Muted, s.Asks, s.Snoozed = r.seat.Name, r.seat.Muted, r.asks(), r.tracker.Snoozed()
	if s.QuietSince, s.QuietRing = r.tracker.Quiet(); s.Muted || s.DelegatedBy != "" {
		s.QuietRing = time.Time{}
	}
	if s.Folder != "" && s.Folder != s.Dir {
		s.Dir, s.Branch = s.Folder, ""
	}
	if id := ownID().FindStringSubmatch(s.Window); id != nil && id[1] == s.Provider { // AgentDeck named it
		s.Window = ""
	}
	s.Title = cmp.Or(s.Name, session.Printable(s.Title, maxTitle), session.Printable(s.Window, maxTitle))
	s.Model = session.Printable(s.Model, maxName)
	s.Recorded = time.Time{} // it moves with every record, and would wake followers for nothing
	s.Can = s.Offers()
	if r.ended() {
		asEnded(&s)
	}
	return s
}

// nameByFolder titles the untitled by their folder, and by their branch too where that tells two apart.
func nameByFolder(sessions []session.Session) {
	namesakes := map[string][]*session.Session{}
	for i := range sessions {
		if s := &sessions[i]; s.Title == "" && s.Dir != "" {
			s.Title = session.PrintablePath(filepath.Base(s.Dir))
			namesakes[s.Title] = append(namesakes[s.Title], s)
		}
	}
	for _, group := range namesakes {
		differ := slices.ContainsFunc(group, func(s *session.Session) bool { return s.Branch != group[0].Branch })
		for _, s := range group {
			if differ && s.Branch != "" {
				s.Title += " (" + session.Printable(s.Branch, maxName) + ")"
			}
		}
	}
}

// markCollisions has sessions that edited the same file name each other.
func markCollisions(sessions []session.Session) {
	editors := map[string][]*session.Session{}
	for i := range sessions {
		s := &sessions[i]
		if s.Changes == nil || s.Ended {
			continue
		}
		for _, path := range s.Changes.Paths {
			for _, other := range editors[path] {
				if !slices.Contains(s.Collides, other.ID) {
					s.Collides = append(s.Collides, other.ID)
					other.Collides = append(other.Collides, s.ID)
				}
			}
			editors[path] = append(editors[path], s)
		}
	}
}
