package opencode

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// terminal is a process of OpenCode 2 as the others in its folder see it.
type terminal struct {
	// shows is the conversation on its screen, and untitled is set while its pane has the home screen's title.
	shows    string
	untitled bool
}

// candidate is a session that a terminal may be showing.
type candidate struct {
	id      string
	created time.Time
}

// The likeliest candidate comes first. A title that was cut short ends in an ellipsis.
// Only a terminal gives a prompt the field agents, which tells its untitled session from that of "opencode run".
const (
	titledQuery2 = `
SELECT id, time_created FROM session_v2
WHERE parent_id IS NULL AND (title = ?1 OR ?2 != ?1 AND substr(title, 1, length(?2)) = ?2)
ORDER BY directory != ?3, max(time_updated, ifnull(time_busy, 0)) DESC LIMIT 100`
	untitledQuery2 = `
SELECT id, time_created FROM session_v2
WHERE parent_id IS NULL AND title IS NULL AND (id = ?3 OR directory = ?1 AND time_created >= ?2 AND EXISTS (
	SELECT 1 FROM session_message WHERE session_id = session_v2.id AND type = 'user' AND data -> 'agents' IS NOT NULL))
ORDER BY time_created DESC LIMIT 100`
	promptedQuery2 = `
SELECT session_v2.id, session_v2.time_created FROM session_message CROSS JOIN session_v2 ON session_v2.id = session_id
WHERE session_message.time_created >= ?2 AND type = 'user' AND data -> 'agents' IS NOT NULL AND parent_id IS NULL AND directory = ?1
ORDER BY session_message.time_created DESC LIMIT 1`
)

// shown returns the id of the conversation on screen, or "" if there is none or it is in doubt. Without
// the plugin, only the pane's title tells, since the service writes down nothing of its terminals.
func (w *watcher2) shown(d *database, others []terminal, now time.Time) string {
	var named string
	if len(w.held) == 0 || w.firstTitle() { // its arguments hold only until it shows another
		named, _ = w.agent.Option("-s", "--session")
	}
	if w.erased() && len(others) == 0 {
		if id := w.lastPrompted(d, w.erasedAt); id != "" {
			return id
		}
	}
	if title, ok := strings.CutPrefix(w.title, titlePrefix); ok {
		return w.chooseTitled(candidates(d, titledQuery2, title, strings.TrimSuffix(title, "…"), w.agent.Dir), named, others)
	}
	if w.title == homeTitle {
		return w.untitled(d, named, others)
	}
	if len(others) > 0 || w.awaitsTitle(now) {
		return ""
	}
	// With no title to go by, the only terminal in a folder shows what was last prompted there.
	return cmp.Or(w.lastPrompted(d, w.agent.Started), named)
}

// lastPrompted returns the conversation in the terminal's folder that was last prompted since a time, or "".
func (w *watcher2) lastPrompted(d *database, since time.Time) string {
	found := candidates(d, promptedQuery2, w.agent.Dir, since.UnixMilli())
	if len(found) == 0 {
		return ""
	}
	return found[0].id
}

// untitled returns the conversation behind the home screen's title, which one keeps until it has its own.
func (w *watcher2) untitled(d *database, named string, others []terminal) string {
	since := w.titledAt
	if w.firstTitle() {
		since = w.agent.Started
	}
	all := unclaimed(candidates(d, untitledQuery2, w.agent.Dir, since.UnixMilli(), named), others)
	contested := slices.ContainsFunc(others, func(t terminal) bool { return t.untitled })
	switch {
	case len(all) == 0 && !w.shownAt.Before(w.titledAt): // it has a title now, which the pane has yet to show
		return w.onShow
	case len(all) == 0:
		return ""
	case !contested, all[0].id == named:
		return all[0].id
	case hasID(all, w.onShow):
		return w.onShow
	}
	return ""
}

// chooseTitled picks among the sessions that have the pane's title.
func (w *watcher2) chooseTitled(all []candidate, named string, others []terminal) string {
	if len(all) == 1 {
		return all[0].id
	}
	all = unclaimed(all, others)
	fresh := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.created.Before(w.leftAt) || c.created.After(w.titledAt) })
	switch {
	case hasID(all, w.onShow):
		return w.onShow
	case len(fresh) == 1:
		return fresh[0].id
	case hasID(all, named):
		return named
	case len(all) == 1, len(all) > 1 && len(others) == 0:
		return all[0].id
	}
	return ""
}

func candidates(d *database, query string, args ...any) []candidate {
	var (
		all     []candidate
		id      string
		created millis
	)
	d.each(query, args, []any{&id, &created}, func() { all = append(all, candidate{id: id, created: created.time()}) })
	return all
}

// unclaimed drops the sessions that other terminals show.
func unclaimed(all []candidate, others []terminal) []candidate {
	return slices.DeleteFunc(all, func(c candidate) bool { return showsIn(others, c.id) })
}

func showsIn(terminals []terminal, id string) bool {
	return slices.ContainsFunc(terminals, func(t terminal) bool { return t.shows == id })
}

func hasID(all []candidate, id string) bool {
	return slices.ContainsFunc(all, func(c candidate) bool { return c.id == id })
}
