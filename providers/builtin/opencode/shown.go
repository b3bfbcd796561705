package opencode

import (
	"slices"
	"strings"
	"time"
)

// A title that was cut short ends in an ellipsis.
const titleQuery = `
SELECT id, time_created FROM session
WHERE parent_id IS NULL AND (title = ?1 OR ?2 != ?1 AND substr(title, 1, length(?2)) = ?2) AND (directory = ?3 OR instr(?4, id))
ORDER BY time_updated DESC LIMIT 100`

// shown returns the id of the conversation on screen, or "" if there is none or it is in doubt.
// own lists those that the process has worked on, the latest prompted last.
func (w *watcher) shown(d *database, now time.Time, own []*conversation) string {
	var latest *conversation
	if len(own) > 0 {
		latest = own[len(own)-1]
	}
	title, titled := strings.CutPrefix(w.title, titlePrefix)
	switch {
	case w.awaitsTitle(now):
		return ""
	case latest != nil && w.erased() && latest.threads[0].prompted.time().After(w.erasedAt):
		return latest.id
	case titled:
		return w.byTitle(d, title, own)
	case latest == nil && w.title != homeTitle:
		return w.resumed(d)
	case latest != nil && (w.title != homeTitle || latest.untitled()):
		return latest.id
	}
	return ""
}

// byTitle returns the conversation that has a title. Of several, it is the one that the process last worked on.
func (w *watcher) byTitle(d *database, title string, own []*conversation) string {
	var ours []string
	for _, c := range own {
		ours = append(ours, c.id)
	}
	var (
		id      string
		created millis
		matches []string
		fresh   []string
	)
	start := strings.TrimSuffix(strings.TrimSuffix(title, "…"), "...")
	d.each(titleQuery, []any{title, start, w.agent.Dir, strings.Join(ours, " ")}, []any{&id, &created}, func() {
		if w.foreign(id) {
			return
		}
		matches = append(matches, id)
		// The log is written a second late.
		at := created.time()
		if !slices.Contains(ours, id) && at.After(w.leftAt) && at.Before(w.titledAt) {
			fresh = append(fresh, id)
		}
	})
	if len(fresh) == 1 {
		return fresh[0]
	}
	for _, id := range slices.Backward(append([]string{w.resumed(d)}, ours...)) {
		if slices.Contains(matches, id) {
			return id
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return ""
}

const continuedQuery = `
SELECT id FROM session WHERE parent_id IS NULL AND directory = ?1 AND time_created < ?2
ORDER BY time_updated DESC LIMIT 100`

// resumed returns the conversation that the process's arguments opened, or "".
func (w *watcher) resumed(d *database) string {
	if named, ok := w.agent.Option("-s", "--session"); ok {
		return named
	}
	if _, ok := w.agent.Option("-c", "--continue"); !ok {
		return ""
	}
	var id, newest string
	d.each(continuedQuery, []any{w.agent.Dir, w.agent.Started.UnixMilli()}, []any{&id}, func() {
		if newest == "" && !w.foreign(id) {
			newest = id
		}
	})
	return newest
}

// foreign reports whether another process provably has a session.
func (w *watcher) foreign(id string) bool {
	return !w.log.ambiguous && slices.Contains(w.log.theirs, id)
}
