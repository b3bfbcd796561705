package codex

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// maxReloadTime is how long a rewind may leave its thread unloaded.
const maxReloadTime = 3 * time.Second

// watcher follows the threads of one session.
type watcher struct {
	agent   provider.Agent
	home    home
	rules   *rules.Set
	out     provider.Publisher
	cutoffs provider.Cutoffs

	logs map[string]*log
	// actionSince is since when the title has asked for action, or zero if it does not.
	actionSince time.Time
	// shown is the thread that the person last turned to, and unloaded is since when it is gone, or zero.
	shown    *log
	unloaded time.Time
}

// Watch implements [provider.Provider].
func (c *codex) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := &watcher{agent: a, home: home(a.Home), rules: c.rules, out: provider.Publisher{Post: post}}
	link, changed, leave := c.follow(w.home, a.Files)
	defer leave()
	removeResumer := link.addResumer(a)
	defer removeResumer()
	link.recheck.Notify()
	var lastTitle string
	return provider.Loop(ctx, a.Files, func(ctx context.Context, up provider.Wakeup) (wait provider.Wait, err error) {
		// Taking up a thread that is already loaded may change nothing but the title.
		if up.Title != lastTitle && (len(w.logs) == 0 || c.rules.ReadTitle(up.Title).States == 0) {
			link.recheck.Notify()
		}
		lastTitle = up.Title
		v := link.current()
		err = v.failure
		if v.ready {
			wait, err = w.look(ctx, v, up)
		}
		wait.Signal = changed
		wait.Titles = a.Titles
		return wait, err
	})
}

func (w *watcher) look(ctx context.Context, v view, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	threads := w.inDaemon(v)
	runsOwnThreads := len(threads) == 0
	if runsOwnThreads {
		threads = w.inOwnProcess()
	}
	threads, recheck := w.keepShown(threads, now)
	wait := provider.Wait{Paths: []string{w.home.locks(), w.home.index()}, Deadline: recheck}
	if err := w.read(ctx, threads); err != nil {
		return wait, err
	}
	if _, err := os.Stat(w.home.locks()); err != nil { // in older versions only its rollout tells of a new thread
		wait.AddPaths(w.home.daysAround(now)...)
	}
	w.readTitle(up.Title, now)
	for _, l := range w.logs {
		l.loadedAt = w.cutoffs.Adjust(l.loadedAt, now)
		l.hasScreen = up.Title != ""
		l.unstarted = false
		if runsOwnThreads && !l.hasScreen {
			l.unstarted, recheck = l.checkUnstarted(w.agent.Key, now)
			wait.AddDeadline(recheck)
		}
		l.verdict = l.decide(now)
		wait.AddDeadline(l.verdict.Recheck)
		switch {
		case l.file.Partial():
			wait.AddDeadline(now)
		case l.live && l.file.Path != "":
			wait.AddPaths(l.file.Path)
		case l.live:
			wait.AddPaths(w.home.days(l.id)...)
		}
	}
	conversations := group(w.logs)
	w.shown = focusedThread(conversations)
	update := summarise(conversations)
	update.Facts.Link = appLink(w.agent)
	w.out.Publish(update)
	return wait, nil
}

// keepShown adds the thread on show if it was unloaded just now, and returns until when it does so.
// One that the person has left would otherwise take its place.
func (w *watcher) keepShown(threads []thread, now time.Time) (kept []thread, until time.Time) {
	isShown := func(t thread) bool { return t.id == w.shown.id }
	if w.shown == nil || len(threads) == 0 || slices.ContainsFunc(threads, isShown) {
		w.unloaded = time.Time{}
		return threads, time.Time{}
	}
	if w.unloaded.IsZero() {
		w.unloaded = now
	}
	until = w.unloaded.Add(maxReloadTime)
	if w.shown.verdict.UnderWay() || !provider.Upcoming(until, now) {
		return threads, time.Time{}
	}
	return append(threads, w.shown.thread), until
}

// readTitle marks the calls that the title says are waiting. It says the same of a question that does not block.
func (w *watcher) readTitle(title string, now time.Time) {
	switch {
	case !w.rules.ReadTitle(title).States.Has(session.NeedsApproval):
		w.actionSince = time.Time{}
	case w.actionSince.IsZero():
		w.actionSince = now
	}
	asked := slices.ContainsFunc(slices.Collect(maps.Values(w.logs)), func(l *log) bool { return l.rollout.asking() })
	for _, l := range w.logs {
		// The title lingers for a moment after an answer, and then is not about the next call.
		l.awaitsAction = !asked && !w.actionSince.IsZero() && !w.actionSince.Before(l.rollout.openSince())
	}
}

// inDaemon lists the session's threads that the daemon has loaded, subagents included.
func (w *watcher) inDaemon(v view) []thread {
	var threads []thread
	for _, t := range v.threads {
		top := root(v.threads, t)
		if top.id == w.agent.Thread || top.owner == w.agent.Key {
			threads = append(threads, t)
		}
	}
	return threads
}

// inOwnProcess lists the threads that the session's process runs itself, as an embedded terminal or an app's server.
func (w *watcher) inOwnProcess() []thread {
	switch {
	case w.agent.Thread == "":
		return w.home.held(w.agent.PID)
	case w.agent.App != "":
		return []thread{{id: w.agent.Thread}}
	}
	return nil
}

// read catches up with the given threads and all their subagents, and forgets others.
func (w *watcher) read(ctx context.Context, threads []thread) error {
	logs := map[string]*log{}
	loaded := len(threads)
	for i := 0; i < len(threads); i++ { // subagents are appended as they are found
		t := threads[i]
		if logs[t.id] != nil {
			continue
		}
		// A new subagent's lock is there before the daemon's word of it has been heard.
		l := w.logOf(t, i < loaded || w.home.loaded(t.id).After(w.agent.Started))
		logs[t.id] = l
		if err := l.read(ctx, w.home); err != nil {
			return err
		}
		for _, child := range l.rollout.children {
			threads = append(threads, thread{id: child, parent: t.id})
		}
	}
	if err := w.keepClosed(ctx, logs); err != nil {
		return err
	}
	w.logs = logs
	for _, t := range threads { // a new subagent's own files may not name its parent yet
		l := logs[t.id]
		if l.parentID() == "" {
			l.parent = t.parent
		}
	}
	return nil
}

// keepClosed adds the closed threads that still count, although no rollout names them: side chats, and an older version's reviews.
func (w *watcher) keepClosed(ctx context.Context, logs map[string]*log) error {
	for id, l := range w.logs {
		belongs := logs[l.rollout.host] != nil || logs[l.rollout.parent] != nil
		if logs[id] != nil || !belongs {
			continue
		}
		l.live = false
		logs[id] = l
		if err := l.read(ctx, w.home); err != nil {
			return err
		}
	}
	return nil
}

func (w *watcher) logOf(t thread, live bool) *log {
	l := w.logs[t.id]
	if l == nil {
		l = &log{loadedAt: w.agent.Started}
	}
	l.thread = t
	l.live = live
	l.loadedAt = provider.Latest(l.loadedAt, w.home.loaded(t.id))
	return l
}

// partial reports whether some rollout has yet to be read whole.
func (w *watcher) partial() bool {
	for _, l := range w.logs {
		if l.file.Partial() {
			return true
		}
	}
	return false
}

// hostOf returns the thread whose conversation l is a part of, as a subagent or a side chat, or "".
func hostOf(l *log, logs map[string]*log) string {
	if logs[l.rollout.host] != nil {
		return l.rollout.host
	}
	return l.parentID()
}

// group puts each subagent and side chat behind the thread that it works for.
func group(logs map[string]*log) []conversation {
	var all []conversation
	ids := slices.Sorted(maps.Keys(logs))
	for _, id := range ids {
		if hostOf(logs[id], logs) != "" {
			continue
		}
		c := conversation{logs[id]}
		for i := 0; i < len(c); i++ {
			for _, other := range ids {
				if hostOf(logs[other], logs) == c[i].id {
					c = append(c, logs[other])
				}
			}
		}
		all = append(all, c)
	}
	return all
}
