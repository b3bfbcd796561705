package attention

import (
	"maps"
	"slices"
	"time"

	"agentdeck/core/session"
)

// maxEntries bounds how many sessions are remembered. Ids are used again, so only a great many scripts reach it.
const maxEntries = 1000

// Notice is a present cause to tell the person about a session.
type Notice struct {
	Session string
	// Kind is the alert's, or running for an agent that has gone quiet.
	Kind session.State
	// Since and Ring are as in [session.Alert].
	Since, Ring time.Time
	// ToldBy is the session whose notice tells of this one too, since one limit has stopped both. This one is then never owed.
	ToldBy string
}

// Entry is a session's latest notice, and whether the person has yet to be told of it.
type Entry struct {
	Since time.Time `json:"since"`
	Ring  time.Time `json:"ring,omitzero"`
	Owed  bool      `json:"owed,omitempty"`
	// Shared is set if the person was told in the notice of another session.
	Shared bool `json:"shared,omitempty"`
}

func (e Entry) equal(other Entry) bool {
	return e.Owed == other.Owed && e.Shared == other.Shared && e.Since.Equal(other.Since) && e.Ring.Equal(other.Ring)
}

// Ledger records what one way of telling the person, such as the desktop's
// notifications, still owes. A notice is owed from when it is first seen until it is settled,
// for as long as its cause stands, whatever is restarted meanwhile.
type Ledger struct {
	// SkipReminders leaves out a second notification for the same cause.
	SkipReminders bool

	entries  map[string]Entry // by session id
	save     func(map[string]Entry)
	shared   []Notice             // the present notices that another tells
	viewedAt map[string]time.Time // when the person was last found looking at a session
}

// NewLedger carries on from the entries, which may be nil. It gives them to save after each change.
func NewLedger(entries map[string]Entry, save func(map[string]Entry)) *Ledger {
	l := &Ledger{entries: map[string]Entry{}, save: save}
	maps.Copy(l.entries, entries)
	return l
}

// Owed records and saves the present notices, and returns those that the person has not been told of.
func (l *Ledger) Owed(current []Notice) (owed []Notice) {
	changed := false
	l.shared = nil
	for _, n := range current {
		if n.ToldBy != "" {
			l.shared = append(l.shared, n)
			continue
		}
		last := l.entries[n.Session]
		entry := last
		switch {
		case l.isNew(n, last):
			entry = Entry{Since: n.Since, Ring: n.Ring, Owed: true}
		case !n.Ring.IsZero():
			entry.Since = n.Since
			entry.Ring = n.Ring
		case n.Since.After(last.Since.Add(flickerWithin)):
			continue // a turn that ended while AgentDeck was away, which is no news
		}
		if !entry.equal(last) {
			l.entries[n.Session] = entry
			changed = true
		}
		if entry.Owed {
			owed = append(owed, n)
		}
	}
	sharedChanged := l.settleShared()
	if changed || sharedChanged {
		l.prune(current)
		l.save(l.entries)
	}
	return owed
}

// isNew reports whether n has another cause than the last entry.
func (l *Ledger) isNew(n Notice, last Entry) bool {
	switch {
	case n.Ring.IsZero(): // the state was there at the start, as after a restart; better evidence only ever dates it earlier
		return n.Kind.Blocked() && n.Since.After(last.Since.Add(flickerWithin))
	case n.Ring.Equal(last.Ring), toldByAnother(n, last):
		return false
	}
	return !l.SkipReminders || !n.Since.Equal(last.Since)
}

// Settle notes that the person has been told of the notices, or does not want to be.
func (l *Ledger) Settle(notices ...Notice) {
	for _, n := range notices {
		entry := l.entries[n.Session]
		entry.Owed = false
		l.entries[n.Session] = entry
	}
	if len(notices) > 0 {
		l.settleShared()
		l.save(l.entries)
	}
}

// OweAgain takes back [Ledger.Settle] for the latest notice of each session, since nobody was there to see it.
func (l *Ledger) OweAgain(ids []string) {
	for _, id := range ids {
		entry := l.entries[id]
		entry.Owed = true
		l.entries[id] = entry
	}
	if len(ids) > 0 {
		l.save(l.entries)
	}
}

// prune forgets the oldest entries beyond the limit, but none of a present notice.
func (l *Ledger) prune(current []Notice) {
	excess := len(l.entries) - maxEntries
	if excess <= 0 {
		return
	}
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(l.entries)), func(id string) bool {
		return slices.ContainsFunc(current, func(n Notice) bool { return n.Session == id })
	})
	slices.SortFunc(ids, func(a, b string) int { return l.entries[a].Since.Compare(l.entries[b].Since) })
	for _, id := range ids[:min(excess, len(ids))] {
		delete(l.entries, id)
	}
}
