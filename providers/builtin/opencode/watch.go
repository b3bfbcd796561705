package opencode

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// A commit shows only after its last write to a file, so the database is read twice more after each change.
const soon, late = 50 * time.Millisecond, time.Second

// A turn writes to the database without pause, so each look is followed by a rest in proportion to its cost.
const restFactor, longestRest = 10, 200 * time.Millisecond

// watcher follows one process. After /new or a switch it has several conversations, and the hidden ones go on.
type watcher struct {
	*cli
	agent provider.Agent
	out   provider.Outlet
	alarm provider.Alarm
	marks provider.Marks
	// seat is its place in the roster, and receives news from there and from the link.
	seat chan struct{}
	link link
	log  runLog

	// title has been the pane's since titledAt, and the one before it since leftAt.
	title            string
	titledAt, leftAt time.Time
	stamps           [2]stamp
	changed, failed  time.Time

	held   map[string]*conversation
	onShow string
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer c.roster.Leave(w.seat)
	group, ctx := errgroup.WithContext(ctx)
	follow := func() error {
		w.link.run(ctx, a, w.seat)
		return ctx.Err()
	}
	read := func() error {
		return w.alarm.Loop(ctx, a.Files, func(ctx context.Context, now time.Time) error {
			err := w.look(ctx, now)
			time.Sleep(min(restFactor*time.Since(now), longestRest))
			return err
		})
	}
	group.Go(func() error { return provider.Recover(follow) })
	group.Go(func() error { return provider.Recover(read) })
	return group.Wait()
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		cli: c, agent: a, out: provider.Outlet{Post: post}, seat: make(chan struct{}, 1), held: map[string]*conversation{},
		link: link{knock: make(chan struct{}, 1)},
		log:  runLog{rival: rival{started: a.Started}, path: filepath.Join(a.Home, "log", "opencode.log")},
	}
}

// look fails only when ctx ends.
func (w *watcher) look(ctx context.Context, now time.Time) error {
	path := databasePath(w.agent)
	w.alarm.Signal, w.alarm.Titles, w.alarm.Paths = w.seat, w.agent.Titles, []string{w.log.path, path, path + "-wal"}
	w.notice(path, now)
	w.readLog()
	// What the process says is read first, so that the database is no older.
	said, reachable := plugin.Read[status](w.agent, &w.alarm)
	if served := w.link.status.Load(); served != nil {
		said, reachable = cmp.Or(said, served), true
	}
	r := reader{
		started: w.marks.Past(w.agent.Started, now), asked: w.log.asked,
		pending: func(deadline time.Time) bool { return w.alarm.Before(deadline, now) },
	}
	if read(ctx, path, func(d *database) { w.readConversations(d, said) }) == nil {
		w.failed = time.Time{}
	} else if w.failed = cmp.Or(w.failed, now); w.out.Last.Facts != nil && r.pending(w.failed.Add(late)) {
		return ctx.Err() // it may only be locked
	} else {
		clear(w.held)
	}
	u := w.mostUrgent(r, said, now)
	u.Facts.Channel, u.Stirred = reachable && u.Facts.Conversation != "", u.Facts.Recorded
	if ctx.Err() == nil {
		w.out.Publish(u)
	}
	return ctx.Err()
}

// notice dates a change of the title or the database.
func (w *watcher) notice(path string, now time.Time) {
	if w.alarm.Title != w.title {
		w.title, w.leftAt, w.titledAt = w.alarm.Title, cmp.Or(w.titledAt, now), now
	}
	if stamps := [2]stamp{stampOf(path), stampOf(path + "-wal")}; stamps != w.stamps {
		w.stamps, w.changed = stamps, now
	}
	w.alarm.Before(w.changed.Add(soon), now)
	w.alarm.Before(w.changed.Add(late), now)
}

func (w *watcher) readLog() {
	l := &w.log
	if l.run == "" { // given a folder, it moves there as it starts
		if _, err := proc.Again(w.agent.Key); err == nil {
			w.agent.Dir = cmp.Or(proc.Dir(w.agent.PID), w.agent.Dir)
		}
	}
	before := l.offset
	if l.read(w.agent.Dir); l.offset != before {
		provider.Signal(w.link.knock)
	}
	if slices.ContainsFunc(w.roster.Meet(w.seat, w.agent.Home, w.agent.Dir, l.rival), l.contests) {
		l.doubtful = true
		w.roster.Meet(w.seat, w.agent.Home, w.agent.Dir, l.rival)
	}
}

// readConversations reads those that the process has worked on, and the one on screen.
func (w *watcher) readConversations(d *database, said *status) {
	var ids []string
	if !w.log.doubtful {
		ids = slices.Clone(w.log.ours)
	}
	for _, a := range cmp.Or(said, &status{}).Activities {
		ids = append(ids, a.ID)
	}
	held := map[string]*conversation{}
	hold := func(id string) {
		if id != "" && held[id] == nil {
			held[id] = cmp.Or(w.held[id], &conversation{id: id, counted: map[string]millis{}})
			held[id].read(d)
		}
	}
	gone := func(_ string, c *conversation) bool { return len(c.threads) == 0 }
	for _, id := range ids {
		hold(id)
	}
	maps.DeleteFunc(held, gone)
	w.onShow = w.shown(d, slices.SortedFunc(maps.Values(held), func(a, b *conversation) int {
		return cmp.Compare(a.threads[0].prompted, b.threads[0].prompted)
	}))
	hold(w.onShow)
	maps.DeleteFunc(held, gone)
	w.held = held
}

// mostUrgent returns the news of the conversation that most needs the person.
func (w *watcher) mostUrgent(r reader, said *status, now time.Time) session.Update {
	none := session.Claim{Source: session.Transcript}
	shown := session.Update{Claims: []session.Claim{{Source: session.Report}, none}, Facts: &session.Facts{}}
	if c := w.held[w.onShow]; c != nil {
		shown = w.update(r, c, said, now)
	} else if said != nil && len(w.held) == 0 {
		if shown.Claims[0] = r.status(said.Activities); len(said.Activities) == 0 {
			shown.Claims[0] = session.Claim{Source: session.Report, States: session.AtRest, Why: "no turn yet"}
		}
	}
	var hidden []session.Update
	for _, id := range slices.Sorted(maps.Keys(w.held)) {
		if id != w.onShow {
			hidden = append(hidden, w.update(r, w.held[id], said, now))
		}
	}
	return provider.MostUrgent(shown, w.titledAt, hidden)
}
