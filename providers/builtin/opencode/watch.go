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
	"agentdeck/core/turn"
	"agentdeck/core/wake"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// watcher follows one process. After /new or a switch it has several conversations, and the hidden ones go on.
type watcher struct {
	*cli
	baseWatcher[conversation]
	server serverFollower
	log    runLog
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer c.peers.Leave(w.changed)
	group, ctx := errgroup.WithContext(ctx)
	follow := func() error {
		w.server.run(ctx, a, w.changed)
		return ctx.Err()
	}
	read := func() error { return provider.Loop(ctx, a.Files, sqlite.Throttled(w.look)) }
	group.Go(func() error { return provider.Recover(follow) })
	group.Go(func() error { return provider.Recover(read) })
	return group.Wait()
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		cli:         c,
		baseWatcher: newBaseWatcher[conversation](a, post),
		server:      serverFollower{connect: wake.NewSignal()},
		log:         runLog{peer: peer{started: a.Started}, path: filepath.Join(a.Home, "log", "opencode.log")},
	}
}

// look fails only when ctx ends.
func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	path := w.brand.databasePath(w.agent)
	wait := w.observe(path, now)
	wait.AddPaths(w.log.path)
	w.noteTitle(w.brand.paneTitle(up.Title), now)
	if w.awaitsTitle(now) {
		wait.AddDeadline(w.titleDue())
	}
	w.readLog()

	// What the process says is read first, so that the database is no older.
	reported, reachable := plugin.Read[status](w.agent)
	served := w.server.status.Load()
	if served != nil {
		reported = cmp.Or(reported, served)
		reachable = true
	}
	retry, err := w.readDatabase(ctx, path, now, func(d *database) { w.readConversations(d, reported, now) })
	if err != nil || !retry.IsZero() {
		wait.AddDeadline(retry)
		return wait, err
	}

	r := reader{now: now, started: w.cutoffs.Adjust(w.agent.Started, now), asked: w.log.asked}
	u, recheck := w.mostUrgent(r, reported)
	wait.AddDeadline(recheck)
	w.publish(u, reachable)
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
		w.server.connect.Notify()
	}
	others := w.share()
	if slices.ContainsFunc(others, l.contests) {
		l.ambiguous = true
		w.share()
	}
}

// share tells the other processes in the folder which run is this one's, and returns them.
func (w *watcher) share() []peer {
	return w.peers.Share(w.changed, w.agent.Home, w.agent.Dir, w.log.peer)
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
	byPrompt := func(a, b *conversation) int { return cmp.Compare(a.threads[0].prompted, b.threads[0].prompted) }
	w.onShow = w.shown(d, now, slices.SortedFunc(maps.Values(held), byPrompt))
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
			shown.Claims[0] = noTurnYet()
		}
	}
	neverPrompted := w.log.run != "" && !w.log.ambiguous && len(w.log.ours) == 0
	if neverPrompted && reported == nil && !w.agent.HasScreen() {
		shown.Claims[1] = session.Claim{Source: session.Transcript, States: session.SetOf(session.Idle), Why: "no turn in its log"}
	}
	u, heldRecheck := w.judgeHeld(shown, w.titledAt, func(c *conversation) (turn.Verdict, session.Facts) {
		return w.verdict(r, c, reported), c.facts()
	})
	return u, attention.Earliest(recheck, heldRecheck)
}
