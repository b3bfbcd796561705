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
		sessions[i].Unread = t.unread[r.record.Key]
		if a, ok := r.alert(); ok {
			alerts = append(alerts, a)
		}
	}
	attention.Sort(alerts)
	nameByFolder(sessions)
	markCollisions(sessions)
	return sessions, attention.MergeLimits(sessions, alerts)
}

// alert returns the row's alert. Of a task that an agent started, the person hears only if it is blocked, or the agent cannot be told.
func (r *row) alert() (session.Alert, bool) {
	a, ok := r.tracker.Alert(r.id)
	forAgent := r.place.DelegatedBy != "" && r.place.Notice != session.NoticeUnreachable && !a.Kind.Blocked()
	delayed := r.team.alertDelayed && a.Kind == session.Done
	if !ok || forAgent || delayed {
		return session.Alert{}, false
	}
	if r.record.Muted {
		a.Ring = time.Time{}
		a.Hushed = true
	}
	return a, true
}

// workingDir returns where the agent works. The branch is known only for its process's own folder.
func (r *row) workingDir() (dir, branch string) {
	if r.facts.Folder != "" && r.facts.Folder != r.place.Dir {
		return r.facts.Folder, ""
	}
	return r.place.Dir, r.place.Branch
}

func (r *row) session() session.Session {
	s := session.Session{
		ID:       r.id,
		Key:      r.record.Key,
		Place:    r.place,
		Facts:    r.facts,
		Outbox:   r.outbox,
		Name:     r.record.Name,
		Muted:    r.record.Muted,
		State:    r.verdict.State,
		Activity: session.Printable(r.verdict.Tool, maxName),
		Reason:   r.verdict.Failure.In(r.verdict.State),
		Retrying: r.verdict.Retrying,
		Source:   r.verdict.Source,
		Since:    r.tracker.Since,
		Asks:     r.asks(),
		Held:     r.holds(),
		Snoozed:  r.tracker.Snoozed(),
	}
	s.Dir, s.Branch = r.workingDir()
	s.Branch = session.Printable(s.Branch, maxName)
	r.describeTeam(&s)
	s.QuietSince, s.QuietRing = r.tracker.Quiet()
	if s.Muted || s.DelegatedBy != "" {
		s.QuietRing = time.Time{}
	}
	asID := sessionID().FindStringSubmatch(s.Window)
	if asID != nil && asID[1] == s.Provider { // AgentDeck named the window
		s.Window = ""
	}
	s.Title = cmp.Or(s.Name, session.Printable(s.Title, maxTitle), session.Printable(s.Window, maxTitle))
	s.Model = session.Printable(s.Model, maxName)
	s.Recorded = time.Time{} // it moves with every record, and would wake followers for nothing
	mayBeAtWork := s.State == session.Running || s.State == session.Unknown
	s.MayBeWaiting = s.MayBeWaiting && mayBeAtWork && !s.Suspended && !r.ended()
	s.Can = s.Offers()
	if r.ended() {
		markEnded(&s)
	}
	return s
}

// nameByFolder titles the untitled by their folder, and by their branch too where that tells two apart.
func nameByFolder(sessions []session.Session) {
	namesakes := map[string][]*session.Session{}
	for i := range sessions {
		s := &sessions[i]
		if s.Title == "" && s.Dir != "" {
			s.Title = session.PrintablePath(filepath.Base(s.Dir))
			namesakes[s.Title] = append(namesakes[s.Title], s)
		}
	}
	for _, group := range namesakes {
		differ := slices.ContainsFunc(group, func(s *session.Session) bool { return s.Branch != group[0].Branch })
		for _, s := range group {
			if differ && s.Branch != "" {
				s.Title += " (" + s.Branch + ")"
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
