//go:build !darwin || cgo

package sessions

import (
	"cmp"
	"slices"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

// kind is what a line of the list stands for.
type kind int

const (
	heading kind = iota
	// endedHeading opens and closes the sessions below it.
	endedHeading
	live
	ended
	mail
	lost
	// nothing says why the list is empty.
	nothing
	// gone holds the place of a line that has left the list while the pointer is on that.
	gone
)

// entry is a line of the list.
type entry struct {
	// key stays the same for as long as the line stands for the same thing.
	key  string
	kind kind
	// label is a heading's, or all that is left of what has gone. count is how many lines a heading has.
	label   string
	count   int
	session *session.Session
	past    *history.SessionReport
}

func (e entry) isHeading() bool { return e.kind == heading || e.kind == endedHeading }

// arrangement is all that decides which lines the list has.
type arrangement struct {
	language  language.Language
	status    *deck.Status
	past      []history.SessionReport
	query     string
	showEnded bool
}

func (a arrangement) entries() []entry {
	var found []entry
	for i := range a.status.Sessions {
		s := &a.status.Sessions[i]
		if a.query == "" || a.matches(s.Title, s.ID, s.Dir, s.Branch, s.Model, s.Activity, words.Standing(a.language, s)) {
			found = append(found, entry{key: "session " + s.ID, kind: live, session: s})
		}
	}
	slices.SortStableFunc(found, byUrgency)
	var all []entry
	if a.status.Lost > 0 && a.query == "" {
		all = append(all, entry{key: "lost", kind: lost})
	}
	if a.status.Mail.Unread > 0 && a.query == "" {
		all = append(all, entry{key: "mail", kind: mail})
	}
	all = append(all, a.grouped(found)...)
	past := a.endedToday()
	if len(found) == 0 && (a.query == "" || len(past) == 0) {
		all = append(all, entry{key: "nothing", kind: nothing, label: a.query})
	}
	return append(all, past...)
}

// matches reports whether each word of the query is in one of the fields.
func (a arrangement) matches(fields ...string) bool { return words.Match(a.query, fields...) }

// urgency is a group of the list. The most urgent comes first.
type urgency int

const (
	needsYou urgency = iota
	failed
	running
	done
	idle
)

func urgencyOf(e entry) urgency {
	switch {
	case e.session.State.Blocked():
		return needsYou
	case e.session.State == session.Error:
		return failed
	case e.session.State == session.Running:
		return running
	case e.session.State == session.Done:
		return done
	}
	return idle
}

// byUrgency puts the oldest wait first. Those that wait for nothing stay in their order of arrival.
func byUrgency(a, b entry) int {
	group := urgencyOf(a)
	if other := urgencyOf(b); group != other || group == running || group == idle {
		return cmp.Compare(group, other)
	}
	return a.session.Since.Compare(b.session.Since)
}

// group names the heading that an entry goes under.
type group struct{ key, label string }

func (a arrangement) grouped(entries []entry) (all []entry) {
	l := a.language
	names := []string{l.Tr("Needs you"), l.Tr("Failed"), l.Tr("Running"), l.Tr("Done"), l.Tr("Idle")}
	groupOf := func(e entry) group {
		name := names[urgencyOf(e)]
		return group{key: name, label: name}
	}
	if a.status.Prefs.ByProject {
		groupOf = a.projectOf
		slices.SortStableFunc(entries, func(x, y entry) int { return cmp.Compare(groupOf(x).key, groupOf(y).key) })
	}
	top := 0
	for i, e := range entries {
		if g := groupOf(e); i == 0 || "heading "+g.key != all[top].key {
			top = len(all)
			all = append(all, entry{key: "heading " + g.key, kind: heading, label: g.label})
		}
		all[top].count++
		all = append(all, e)
	}
	return all
}

// projectOf has a key that sorts by the folder's name.
func (a arrangement) projectOf(e entry) group {
	s := e.session
	label := cmp.Or(place(s.Dir, s.Host), a.language.Tr("No folder"))
	return group{key: strings.ToLower(label) + " " + s.Dir, label: label}
}

// place is a folder's name, with its machine's unless that is this one.
func place(dir, host string) string {
	if host == "" || host == session.Local || dir == "" {
		return deck.Folder(dir)
	}
	return deck.Folder(dir) + " @" + host
}

// endedToday has the latest first, under a heading. A search opens that.
func (a arrangement) endedToday() (all []entry) {
	for i := range a.past {
		p := &a.past[i]
		if a.matches(p.Title, p.ID, p.Dir, p.Branch, p.Model) {
			all = append(all, entry{key: "ended " + p.Host + " " + p.Key, kind: ended, past: p})
		}
	}
	if len(all) == 0 {
		return nil
	}
	top := entry{key: "ended", kind: endedHeading, label: a.language.Tr("Ended today"), count: len(all)}
	if !a.showEnded && a.query == "" {
		return []entry{top}
	}
	slices.SortStableFunc(all, func(x, y entry) int { return y.past.Ended.Compare(x.past.Ended) })
	return append([]entry{top}, all...)
}

// keepPlaces returns the next entries in the order of those that are shown, so that none moves. New ones go last.
func keepPlaces(shown, next []entry, arrivals string) []entry {
	index := make(map[string]int, len(next))
	for i, e := range next {
		index[e.key] = i
	}
	kept := make([]entry, len(shown))
	hasArrivals := false
	for i, e := range shown {
		at, stays := index[e.key]
		delete(index, e.key)
		switch {
		case e.kind == heading:
			kept[i] = e
			hasArrivals = e.key == arrivalsKey
		case stays:
			kept[i] = next[at]
		default:
			kept[i] = e.afterLeaving()
		}
	}
	for _, e := range next {
		if _, isNew := index[e.key]; !isNew || e.kind == heading || e.kind == nothing {
			continue
		}
		if !hasArrivals && !e.isHeading() {
			kept = append(kept, entry{key: arrivalsKey, kind: heading, label: arrivals})
			hasArrivals = true
		}
		kept = append(kept, e)
	}
	return kept
}

const arrivalsKey = "arrivals"

func (e entry) afterLeaving() entry {
	switch e.kind {
	case live:
		return entry{key: e.key, kind: gone, label: words.Title(e.session)}
	case mail, lost, nothing:
		return entry{key: e.key, kind: gone}
	}
	return e
}
