package opencode

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// watcher follows one process. After /new or a switch it has several conversations, and the hidden ones go on.
type watcher struct {
	*cli
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	// changed is notified when another process in its folder changes, or the link has news.
	changed wake.Signal
	link    link
	log     runLog

	paneTitle

	db sqlite.Changes

	held   map[string]*conversation
	onShow string
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer c.peers.Leave(w.changed)
	group, ctx := errgroup.WithContext(ctx)
	follow := func() error {
		w.link.run(ctx, a, w.changed)
		return ctx.Err()
	}
	read := func() error { return provider.Loop(ctx, a.Files, sqlite.Throttled(w.look)) }
	group.Go(func() error { return provider.Recover(follow) })
	group.Go(func() error { return provider.Recover(read) })
	return group.Wait()
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		cli: c, agent: a, out: provider.Publisher{Post: post}, changed: wake.NewSignal(), held: map[string]*conversation{},
		link: link{connect: wake.NewSignal()},
		log:  runLog{peer: peer{started: a.Started}, path: filepath.Join(a.Home, "log", "opencode.log")},
	}
}

// look fails only when ctx ends.
func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	path := w.brand.databasePath(w.agent)
	wait := w.db.Observe(path, now)
	wait.Signal = w.changed
	wait.Titles = w.agent.Titles
	wait.AddPaths(w.log.path)
	wait.AddPaths(plugin.Paths(w.agent)...)
	w.noteTitle(w.brand.paneTitle(up.Title), now)
	if w.awaitsTitle(now) {
		wait.AddDeadline(w.titleDue())
	}
	w.readLog()

	// What the process says is read first, so that the database is no older.
	reported, reachable := plugin.Read[status](w.agent)
	served := w.link.status.Load()
	if served != nil {
		reported = cmp.Or(reported, served)
		reachable = true
	}
	err := read(ctx, path, func(d *database) { w.readConversations(d, reported, now) })
	if ctx.Err() != nil {
		return wait, ctx.Err()
	}
	retry := w.db.RetryAt(err, now)
	if !retry.IsZero() && w.out.Last.Facts != nil {
		wait.AddDeadline(retry)
		return wait, nil
	}
	if err != nil {
		clear(w.held)
	}

	r := reader{now: now, started: w.cutoffs.Adjust(w.agent.Started, now), asked: w.log.asked}
	u, recheck := w.mostUrgent(r, reported)
	wait.AddDeadline(recheck)
	u.Facts.Channel = reachable && u.Facts.Conversation != ""
	w.out.Publish(u)
	return wait, nil
}

func (w *watcher) readLog() {
	l := &w.log
	if l.run == "" { // given a folder, it moves there as it starts
		if _, err := proc.Again(w.agent.Key); err == nil {
			w.agent.Dir = cmp.Or(proc.Dir(w.agent.PID), w.agent.Dir)
		}
	}
	before := l.offset
	l.read(w.agent.Dir)
	if l.offset != before {
		w.link.connect.Notify()
	}
	if slices.ContainsFunc(w.peers.Share(w.changed, w.agent.Home, w.agent.Dir, l.peer), l.contests) {
		l.ambiguous = true
		w.peers.Share(w.changed, w.agent.Home, w.agent.Dir, l.peer)
	}
}

// readConversations reads those that the process has worked on, and the one on screen.
func (w *watcher) readConversations(d *database, reported *status, now time.Time) {
	var ids []string
	if !w.log.ambiguous {
		ids = slices.Clone(w.log.ours)
	}
	for _, a := range cmp.Or(reported, &status{}).Activities {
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
	w.onShow = w.shown(d, now, slices.SortedFunc(maps.Values(held), func(a, b *conversation) int {
		return cmp.Compare(a.threads[0].prompted, b.threads[0].prompted)
	}))
	hold(w.onShow)
	maps.DeleteFunc(held, gone)
	w.held = held
}

// mostUrgent returns the update of the conversation that most needs the person, and when time alone may change that.
func (w *watcher) mostUrgent(r reader, reported *status) (u session.Update, recheck time.Time) {
	shown := provider.NoConversation()
	if reported != nil && len(w.held) == 0 {
		shown.Claims[0], recheck = r.status(reported.Activities)
		if len(reported.Activities) == 0 {
			shown.Claims[0] = session.Claim{Source: session.Report, States: session.AtRest, Why: "no turn yet"}
		}
	}
	neverPrompted := w.log.run != "" && !w.log.ambiguous && len(w.log.ours) == 0
	if neverPrompted && reported == nil && !w.agent.HasScreen() {
		shown.Claims[1] = session.Claim{Source: session.Transcript, States: session.SetOf(session.Idle), Why: "no turn in its log"}
	}
	var hidden []session.Update
	for _, id := range slices.Sorted(maps.Keys(w.held)) {
		c := w.held[id]
		v := w.verdict(r, c, reported)
		recheck = attention.Earliest(recheck, v.Recheck)
		if id == w.onShow {
			shown = v.Update(c.facts())
		} else {
			hidden = append(hidden, v.Update(c.facts()))
		}
	}
	return provider.MostUrgent(shown, w.titledAt, hidden), recheck
}
