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

// reloadTakes is how long a rewind may leave its thread unloaded.
const reloadTakes = 3 * time.Second

// watcher follows the threads of one session.
type watcher struct {
	agent provider.Agent
	home  home
	rules *rules.Set
	out   provider.Outlet
	alarm provider.Alarm
	marks provider.Marks

	logs map[string]*log
	// beckoned is since when the title has asked for action, or zero if it does not.
	beckoned time.Time
	// shown is the thread that the person last turned to, and unloaded is since when it is gone, or zero.
	shown    *log
	unloaded time.Time
}

// Watch implements [provider.Provider].
func (c *codex) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := &watcher{agent: a, home: home(a.Home), rules: c.rules, out: provider.Outlet{Post: post}}
	link, changed, leave := c.follow(w.home, a.Files)
	defer leave()
	provider.Signal(link.recheck)
	var title string
	return w.alarm.Loop(ctx, a.Files, func(ctx context.Context, now time.Time) error {
		w.alarm.Signal, w.alarm.Titles = changed, a.Titles
		// Taking up a thread that is already loaded may change nothing but the title.
		if w.alarm.Title != title && (len(w.logs) == 0 || c.rules.ReadTitle(w.alarm.Title).States == 0) {
			provider.Signal(link.recheck)
		}
		title = w.alarm.Title
		v := link.current()
		if !v.ready {
			return v.failure
		}
		return w.look(ctx, v, now)
	})
}

func (w *watcher) look(ctx context.Context, v view, now time.Time) error {
	if err := w.read(ctx, w.keepShown(w.owned(v), now)); err != nil {
		return err
	}
	w.alarm.Paths = []string{w.home.locks(), w.home.index()}
	if _, err := os.Stat(w.home.locks()); err != nil { // in older versions only its rollout tells of a new thread
		w.alarm.Paths = append(w.alarm.Paths, w.home.daysAround(now)...)
	}
	w.readTitle(now)
	for _, l := range w.logs {
		l.taken = w.marks.Past(l.taken, now)
		l.paned = w.alarm.Title != ""
		l.verdict = l.decide(now)
		w.alarm.Until(l.verdict.Recheck, now)
		switch {
		case l.partial:
			w.alarm.Again(now)
		case !l.live:
		case l.file.Path != "":
			w.alarm.Paths = append(w.alarm.Paths, l.file.Path)
		default:
			w.alarm.Paths = append(w.alarm.Paths, w.home.days(l.id)...)
		}
	}
	conversations := group(w.logs)
	w.shown = front(conversations)
	w.out.Publish(summarise(conversations))
	return nil
}

// keepShown adds the thread on show if it was unloaded just now. One that the person has left would otherwise take its place.
func (w *watcher) keepShown(threads []thread, now time.Time) []thread {
	if w.shown == nil || len(threads) == 0 || slices.ContainsFunc(threads, func(t thread) bool { return t.id == w.shown.id }) {
		w.unloaded = time.Time{}
		return threads
	}
	if w.unloaded.IsZero() {
		w.unloaded = now
	}
	if w.shown.verdict.UnderWay() || !w.alarm.Before(w.unloaded.Add(reloadTakes), now) {
		return threads
	}
	return append(threads, w.shown.thread)
}

// readTitle marks the calls that the title says are waiting. It says the same of a question that does not block.
func (w *watcher) readTitle(now time.Time) {
	switch {
	case !w.rules.ReadTitle(w.alarm.Title).States.Has(session.NeedsApproval):
		w.beckoned = time.Time{}
	case w.beckoned.IsZero():
		w.beckoned = now
	}
	asked := slices.ContainsFunc(slices.Collect(maps.Values(w.logs)), func(l *log) bool { return l.rollout.asking() })
	for _, l := range w.logs {
		// The title lingers for a moment after an answer, and then is not about the next call.
		l.waits = !asked && !w.beckoned.IsZero() && !w.beckoned.Before(l.rollout.openSince())
	}
}

// owned lists the session's loaded threads, subagents included.
func (w *watcher) owned(v view) []thread {
	var threads []thread
	for _, t := range v.threads {
		top := root(v.threads, t)
		if top.id == w.agent.Thread || top.owner == w.agent.Key {
			threads = append(threads, t)
		}
	}
	if len(threads) == 0 && w.agent.Thread == "" {
		return w.home.held(w.agent.PID)
	}
	return threads
}

// read catches up with the given threads and all their subagents, and forgets others.
func (w *watcher) read(ctx context.Context, threads []thread) error {
	logs := map[string]*log{}
	for i, loaded := 0, len(threads); i < len(threads); i++ {
		t := threads[i]
		if logs[t.id] != nil {
			continue
		}
		// A new subagent's lock is there before the daemon's word of it has been heard.
		l := w.log(t, i < loaded || w.home.loaded(t.id).After(w.agent.Started))
		logs[t.id] = l
		if err := l.read(ctx, w.home); err != nil {
			return err
		}
		for _, child := range l.rollout.children {
			threads = append(threads, thread{id: child, parent: t.id})
		}
	}
	for id, l := range w.logs { // a side chat that has been closed still counts
		if logs[id] == nil && logs[l.rollout.host] != nil {
			l.live, logs[id] = false, l
		}
	}
	w.logs = logs
	for _, t := range threads { // a new subagent's own files may not name its parent yet
		if l := logs[t.id]; l.above() == "" {
			l.parent = t.parent
		}
	}
	return nil
}

func (w *watcher) log(t thread, live bool) *log {
	l := w.logs[t.id]
	if l == nil {
		l = &log{taken: w.agent.Started}
	}
	l.thread, l.live = t, live
	l.taken = provider.Latest(l.taken, w.home.loaded(t.id))
	return l
}

// partial reports whether some rollout has yet to be read whole.
func (w *watcher) partial() bool {
	for _, l := range w.logs {
		if l.partial {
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
	return l.above()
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
