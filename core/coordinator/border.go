package coordinator

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/lazy"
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
	ownID  = lazy.Regexp(`^([a-z][a-z0-9_-]{0,31})-[1-9][0-9]{0,8}$`)
	paneID = lazy.Regexp(`^%[0-9]{1,9}$`)
)

// FarID returns the id by which we know a host's session, unless own is not a session's id.
func FarID(own, host string) (id string, ok bool) {
	if !ownID().MatchString(own) {
		return "", false
	}
	return own + "@" + host, true
}

// FarPath returns a host's path as it is, or nothing if no system could have it.
func FarPath(path string) string {
	if len(path) > maxPath || strings.ContainsRune(path, 0) {
		return ""
	}
	return path
}

// border makes another host's sessions safe to list. It copies only the fields that it
// names, and never a pid or a socket, which would mean something else on this machine.
type border struct {
	host  string
	ahead time.Duration
	now   time.Time
}

func (b border) admit(far *session.Snapshot) ([]session.Session, error) {
	if n := max(len(far.Sessions), len(far.Alerts)); n > maxSessions {
		return nil, fmt.Errorf("it lists %d sessions, and the limit is %d", n, maxSessions)
	}
	sessions, seen := make([]session.Session, 0, len(far.Sessions)), map[string]bool{}
	for i := range far.Sessions {
		s := &far.Sessions[i]
		if _, further := session.SplitID(s.ID); further != "" {
			continue
		}
		if !ownID().MatchString(s.ID) || seen[s.ID] {
			return nil, fmt.Errorf("it lists a session with the bad id %q", session.Printable(s.ID, maxName))
		}
		seen[s.ID] = true
		sessions = append(sessions, b.session(s))
	}
	return sessions, nil
}

func (b border) session(far *session.Session) session.Session {
	s := session.Session{
		ID: far.ID + "@" + b.host, Key: session.Key{Host: b.host, Thread: far.ID},
		Place: session.Place{
			Provider: ownID().FindStringSubmatch(far.ID)[1], Pane: paneID().FindString(far.Pane), Suspended: far.Suspended,
			Dir: FarPath(far.Dir), Home: FarPath(far.Home), Can: far.Can,
			Task: session.Printable(far.Task, maxName), DelegatedBy: session.Printable(far.DelegatedBy, maxName),
		},
		Facts:  b.facts(&far.Facts),
		Outbox: session.Outbox{Queued: far.Queued, Unconfirmed: far.Unconfirmed, Waits: session.Printable(far.Waits, MaxMessage)},
		Name:   session.Printable(far.Name, maxTitle), Muted: far.Muted,
		State: far.State, Activity: session.Printable(far.Activity, maxName), Source: far.Source,
		Since: b.past(far.Since), QuietSince: b.past(far.QuietSince), QuietRing: b.past(far.QuietRing),
	}
	if far.Mode == session.Auto {
		s.Mode = session.Auto
	}
	s.Can, s.Asks, s.Snoozed = s.Offers(), far.Asks, b.date(far.Snoozed, b.now.Add(attention.LongestSnooze))
	if far.Ended {
		asEnded(&s)
	}
	for _, other := range first(far.Collides) {
		if id, ok := FarID(other, b.host); ok {
			s.Collides = append(s.Collides, id)
		}
	}
	return s
}

func (b border) facts(far *session.Facts) session.Facts {
	f := session.Facts{
		Title: session.Printable(far.Title, maxTitle), Model: session.Printable(far.Model, maxName),
		Tokens: far.Tokens, Changes: far.Changes, Context: far.Context, Limits: first(far.Limits),
		TurnStart: b.past(far.TurnStart), TurnEnd: b.past(far.TurnEnd), Background: far.Background, Skipped: far.Skipped,
	}
	if cost := far.CostUSD; cost != nil && *cost >= 0 && *cost < maxCost {
		f.CostUSD = cost
	}
	for i := range f.Limits {
		l := &f.Limits[i]
		l.UsedPercent, l.At, l.ResetsAt = min(max(l.UsedPercent, 0), 100), b.past(l.At), b.date(l.ResetsAt, b.now.AddDate(1, 0, 0))
	}
	return f
}

func first[T any](list []T) []T { return slices.Clone(list[:min(len(list), maxList)]) }

func (b border) past(t time.Time) time.Time { return b.date(t, b.now) }

// date puts t on our clock, and within bounds: some times that JSON reads, it cannot write.
func (b border) date(t, latest time.Time) time.Time {
	switch t = t.Add(-b.ahead).Local(); {
	case t.Unix() <= 0:
		return time.Time{}
	case t.After(latest):
		return latest
	}
	return t
}
