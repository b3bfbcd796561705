package opencode

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/provider"
)

// watcher2 follows one terminal of OpenCode 2. The conversations that it has shown go on in its other tabs.
type watcher2 struct {
	*versions
	baseWatcher[conversation2]
	// recent has the ids of the conversations to follow, the last shown last.
	recent []string
	// shownAt is when onShow came on screen.
	shownAt time.Time
}

// status2 is what tui.ts says of its terminal.
type status2 struct {
	Shown string
	// Conversations are those that it has shown, and Activities theirs and their subagents'.
	Conversations []string
	Activities    []activity
}

func (v *versions) newWatcher2(a provider.Agent, post func(session.Update)) *watcher2 {
	return &watcher2{versions: v, baseWatcher: newBaseWatcher[conversation2](a, post)}
}

func (w *watcher2) watch(ctx context.Context) error {
	defer w.terminals.Leave(w.changed)
	defer w.openTurns.Delete(w.agent.Key)
	return provider.Loop(ctx, w.agent.Files, sqlite.Throttled(w.look))
}

// look fails only when ctx ends.
func (w *watcher2) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	path := ownBrand.databasePath(w.agent)
	wait := w.observe(path, now)
	w.noteTitle(up.Title, now)

	// What the terminal says is read first, so that the database is no older.
	reported, reachable := plugin.Read[status2](w.agent)
	if reported == nil && w.awaitsTitle(now) {
		wait.AddDeadline(w.titleDue())
	}
	retry, err := w.readDatabase(ctx, path, now, func(d *database) { w.readConversations(d, reported, now) })
	if err != nil || !retry.IsZero() {
		wait.AddDeadline(retry)
		return wait, err
	}

	u, recheck := w.mostUrgent(reported, now)
	wait.AddDeadline(recheck)
	w.openTurns.Store(w.agent.Key, w.atWork())
	w.publish(u, reachable)
	return wait, nil
}

// share tells the other terminals in the folder what this one shows, and returns them.
func (w *watcher2) share() []terminal {
	return w.terminals.Share(w.changed, w.agent.Home, w.agent.Dir, terminal{shows: w.onShow, untitled: w.title == homeTitle})
}

// readConversations reads the one on screen, and those that were, unless another terminal has them now.
func (w *watcher2) readConversations(d *database, reported *status2, now time.Time) {
	others := w.share()
	var shown string
	if reported != nil {
		shown = reported.Shown
		w.recent = reported.Conversations
	} else {
		shown = w.shown(d, others, now)
	}
	if d.err != nil {
		return
	}
	if shown != w.onShow {
		w.onShow = shown
		w.shownAt = now
		w.share()
	}
	if shown != "" {
		w.recent = slices.DeleteFunc(w.recent, func(id string) bool { return id == shown })
		w.recent = provider.AppendRecent(w.recent, shown)
	}
	w.recent = slices.DeleteFunc(w.recent, func(id string) bool { return id != shown && showsIn(others, id) })
	held := map[string]*conversation2{}
	for _, id := range w.recent {
		c := cmp.Or(w.held[id], &conversation2{id: id})
		c.read(d)
		if len(c.threads) == 0 {
			continue
		}
		if c.opened.IsZero() {
			c.opened = w.openedAt(c, now)
		}
		held[id] = c
	}
	w.held = held
}

// openedAt returns when the terminal took up a conversation that is new to us. What ended before then is no news.
func (w *watcher2) openedAt(c *conversation2, now time.Time) time.Time {
	if w.firstTitle() || c.threads[0].created.time().After(w.leftAt) {
		return w.cutoffs.Adjust(w.agent.Started, now)
	}
	return w.titledAt
}

// atWork lists the sessions whose turn is open.
func (w *watcher2) atWork() []string {
	var ids []string
	for _, c := range w.held {
		for _, t := range c.threads {
			if t.latest.log.Open() {
				ids = append(ids, t.id)
			}
		}
	}
	return ids
}
