package coordinator

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Limits on what another host sends.
const (
	// MaxMessage is in characters.
	MaxMessage  = 400
	maxSessions = 256
	maxList     = 16
	maxCost     = 1e9
)

var (
	sessionID = lazy.Regexp(`^([a-z][a-z0-9_-]{0,31})-[1-9][0-9]{0,8}$`)
	paneID    = lazy.Regexp(`^%[0-9]{1,9}$`)
)

// HostSessionID returns the id by which we know a host's session, unless own is not a session's id.
func HostSessionID(own, host string) (id string, ok bool) {
	if !sessionID().MatchString(own) {
		return "", false
	}
	return own + "@" + host, true
}

// HostPath returns a host's path as it is, or nothing if no system could have it.
func HostPath(path string) string {
	if len(path) > maxPath || strings.ContainsRune(path, 0) {
		return ""
	}
	return path
}

// sanitizer makes another host's sessions safe to list. It copies only the fields that it
// names, and never a pid or a socket, which would mean something else on this machine.
type sanitizer struct {
	host  string
	ahead time.Duration
	now   time.Time
}

func (clean sanitizer) sessions(theirs *session.Snapshot) ([]session.Session, error) {
	n := max(len(theirs.Sessions), len(theirs.Alerts))
	if n > maxSessions {
		return nil, message.New("host_lists_too_many", "it lists {count} sessions, and the limit is {limit}", n, maxSessions)
	}
	sessions := make([]session.Session, 0, len(theirs.Sessions))
	seen := map[string]bool{}
	for i := range theirs.Sessions {
		s := &theirs.Sessions[i]
		_, thirdHost := session.SplitID(s.ID)
		if thirdHost != "" {
			continue
		}
		if !sessionID().MatchString(s.ID) || seen[s.ID] {
			return nil, message.New("host_lists_bad_id", "it lists a session with the bad id {session:q}", session.Printable(s.ID, maxName))
		}
		seen[s.ID] = true
		sessions = append(sessions, clean.session(s))
	}
	return sessions, nil
}

func (clean sanitizer) session(theirs *session.Session) session.Session {
	s := session.Session{
		ID:    theirs.ID + "@" + clean.host,
		Key:   session.Key{Host: clean.host, Thread: theirs.ID},
		Place: hostPlace(theirs),
		Facts: clean.facts(&theirs.Facts),
		Outbox: session.Outbox{
			Queued:      theirs.Queued,
			Waits:       session.Printable(theirs.Waits, MaxMessage),
			Unconfirmed: theirs.Unconfirmed,
			ContinueAt:  clean.date(theirs.ContinueAt, clean.now.AddDate(1, 0, 0)),
		},
		Name:        session.Printable(theirs.Name, maxTitle),
		Muted:       theirs.Muted,
		State:       theirs.State,
		Reason:      theirs.Reason.In(theirs.State),
		Retrying:    theirs.Retrying && theirs.State == session.Running,
		Activity:    session.Printable(theirs.Activity, maxName),
		Source:      theirs.Source,
		Since:       clean.past(theirs.Since),
		Asks:        theirs.Asks,
		Held:        theirs.Held,
		Unread:      max(0, theirs.Unread),
		Snoozed:     clean.date(theirs.Snoozed, clean.now.Add(attention.LongestSnooze)),
		Tasks:       max(0, theirs.Tasks),
		FinishedFan: session.Printable(theirs.FinishedFan, maxName),
		QuietSince:  clean.past(theirs.QuietSince),
		QuietRing:   clean.past(theirs.QuietRing),
	}
	s.Can = s.Offers()
	if theirs.Ended {
		markEnded(&s)
	}
	for _, other := range bounded(theirs.Collides) {
		if id, ok := HostSessionID(other, clean.host); ok {
			s.Collides = append(s.Collides, id)
		}
	}
	return s
}

// hostPlace returns what may be kept of the place of a host's session, whose id has been checked.
func hostPlace(theirs *session.Session) session.Place {
	place := session.Place{
		Provider:     sessionID().FindStringSubmatch(theirs.ID)[1],
		Pane:         paneID().FindString(theirs.Pane),
		Dir:          HostPath(theirs.Dir),
		Home:         HostPath(theirs.Home),
		Task:         session.Printable(theirs.Task, maxName),
		DelegatedBy:  session.Printable(theirs.DelegatedBy, maxName),
		Branch:       session.Printable(theirs.Branch, maxName),
		MayBeWaiting: theirs.MayBeWaiting,
		Suspended:    theirs.Suspended,
		Can:          theirs.Can,
	}
	if theirs.Mode == session.Auto {
		place.Mode = session.Auto
	}
	return place
}

func (clean sanitizer) facts(theirs *session.Facts) session.Facts {
	f := session.Facts{
		Title:      session.Printable(theirs.Title, maxTitle),
		Model:      session.Printable(theirs.Model, maxName),
		Tokens:     theirs.Tokens,
		Changes:    theirs.Changes,
		Context:    theirs.Context,
		Limits:     bounded(theirs.Limits),
		TurnStart:  clean.past(theirs.TurnStart),
		TurnEnd:    clean.past(theirs.TurnEnd),
		Background: theirs.Background,
		Refusals:   max(0, theirs.Refusals),
		Skipped:    theirs.Skipped,
	}
	cost := theirs.CostUSD
	if cost != nil && *cost >= 0 && *cost < maxCost {
		f.CostUSD = cost
	}
	for i := range f.Limits {
		l := &f.Limits[i]
		l.UsedPercent = min(max(l.UsedPercent, 0), 100)
		l.At = clean.past(l.At)
		l.ResetsAt = clean.date(l.ResetsAt, clean.now.AddDate(1, 0, 0))
	}
	return f
}

// bounded returns a copy of the start of a list.
func bounded[T any](list []T) []T { return slices.Clone(list[:min(len(list), maxList)]) }

func (clean sanitizer) past(t time.Time) time.Time { return clean.date(t, clean.now) }

// date puts t on our clock, and within bounds: some times that JSON reads, it cannot write.
func (clean sanitizer) date(t, latest time.Time) time.Time {
	t = t.Add(-clean.ahead).Local()
	switch {
	case t.Unix() <= 0:
		return time.Time{}
	case t.After(latest):
		return latest
	}
	return t
}
