package opencode

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

// watcher2 follows one terminal of OpenCode 2. The conversations that it has shown go on in its other tabs.
type watcher2 struct {
	*versions
	agent provider.Agent
	out   provider.Outlet
	alarm provider.Alarm
	marks provider.Marks
	// news receives when another terminal in its folder changes.
	news chan struct{}

	// title has been the pane's since titledAt, and the one before it since leftAt.
	title            string
	titledAt, leftAt time.Time
	stamps           [2]stamp
	changed, failed  time.Time
	// began is the time of the first look.
	began time.Time

	// held has the conversations that are followed, and recent their ids, the last shown last.
	held   map[string]*conversation2
	recent []string
	// onShow has been on screen since shownAt.
	onShow  string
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
	return &watcher2{versions: v, agent: a, out: provider.Outlet{Post: post}, news: make(chan struct{}, 1)}
}

func (w *watcher2) watch(ctx context.Context) error {
	defer w.terminals.Leave(w.news)
	defer w.openTurns.Delete(w.agent.Key)
	return w.alarm.Loop(ctx, w.agent.Files, func(ctx context.Context, now time.Time) error {
		err := w.look(ctx, now)
		time.Sleep(min(restFactor*time.Since(now), longestRest))
		return err
	})
}

// look fails only when ctx ends.
func (w *watcher2) look(ctx context.Context, now time.Time) error {
	path := databasePath(w.agent)
	w.alarm.Signal, w.alarm.Titles, w.alarm.Paths = w.news, w.agent.Titles, []string{path, path + "-wal"}
	w.began = cmp.Or(w.began, now)
	w.notice(path, now)
	// What the terminal says is read first, so that the database is no older.
	said, reachable := plugin.Read[status2](w.agent, &w.alarm)
	err := read(ctx, path, func(d *database) { w.readConversations(d, said, now) })
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		w.failed = time.Time{}
	} else {
		w.failed = cmp.Or(w.failed, now)
		if w.out.Last.Facts != nil && w.alarm.Before(w.failed.Add(late), now) { // it may only be locked
			return nil
		}
		clear(w.held)
	}
	u := w.mostUrgent(said, now)
	u.Facts.Channel = reachable && u.Facts.Conversation != ""
	w.openTurns.Store(w.agent.Key, w.atWork())
	w.out.Publish(u)
	return nil
}

// notice dates a change of the title or the database.
func (w *watcher2) notice(path string, now time.Time) {
	if w.alarm.Title != w.title {
		w.leftAt = now
		if w.title == homeTitle || strings.HasPrefix(w.title, titlePrefix) { // and not what the shell left there
			w.leftAt = w.titledAt
		}
		w.title, w.titledAt = w.alarm.Title, now
	}
	if stamps := [2]stamp{stampOf(path), stampOf(path + "-wal")}; stamps != w.stamps {
		w.stamps, w.changed = stamps, now
	}
	w.alarm.Before(w.changed.Add(soon), now)
	w.alarm.Before(w.changed.Add(late), now)
}

// firstTitle reports whether the pane has had no other title of OpenCode's while it was watched.
func (w *watcher2) firstTitle() bool { return w.leftAt.Equal(w.titledAt) }

// meet tells the other terminals in the folder what this one shows, and returns them.
func (w *watcher2) meet() []terminal {
	return w.terminals.Meet(w.news, w.agent.Home, w.agent.Dir, terminal{shows: w.onShow, untitled: w.title == homeTitle})
}

// readConversations reads the one on screen, and those that were, unless another terminal has them now.
func (w *watcher2) readConversations(d *database, said *status2, now time.Time) {
	others := w.meet()
	var shown string
	if said != nil {
		shown, w.recent = said.Shown, said.Conversations
	} else {
		shown = w.shown(d, others, now)
	}
	if d.err != nil {
		return
	}
	if shown != w.onShow {
		w.onShow, w.shownAt = shown, now
		w.meet()
	}
	if shown != "" {
		w.recent = provider.Remember(slices.DeleteFunc(w.recent, func(id string) bool { return id == shown }), shown)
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
		return w.marks.Past(w.agent.Started, now)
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
