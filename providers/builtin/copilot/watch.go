package copilot

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// watcher follows one process. After /new it holds several conversations, and the hidden ones go on.
type watcher struct {
	agent provider.Agent
	out   provider.Publisher

	log   *processLog // nil until it is found
	flags map[string]flag
	held  map[string]*conversation
	shown *conversation
}

// Watch implements [provider.Provider].
func (cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	return provider.Loop(ctx, a.Files, newWatcher(a, post).look)
}

func newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{agent: a, out: provider.Publisher{Post: post}, held: map[string]*conversation{}}
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	wait := provider.Wait{Paths: []string{flagsPath(w.agent.Home)}}
	w.flags = readFlags(w.agent.Home, w.flags)
	w.readLog()
	if w.log != nil {
		wait.AddPaths(w.log.path)
	}
	w.readLocks()
	for _, c := range w.held {
		wait.AddPaths(c.file.Path, c.workspacePath())
		previewed := c.file.Preview(ctx, &c.events)
		if previewed {
			wait.AddDeadline(up.Now)
			continue
		}
		c.read(ctx)
	}
	if err := ctx.Err(); err != nil {
		return wait, err
	}
	update, recheck := w.mostUrgent(up.Now)
	wait.AddDeadline(recheck)
	w.out.Publish(update)
	return wait, nil
}

func (w *watcher) readLog() {
	if w.log == nil {
		w.log = findLog(w.agent)
	}
	if w.log == nil {
		return // the flags change when it has a conversation to name
	}
	w.log.read(func(id string, at time.Time) {
		w.shown = w.hold(id, at)
		w.shown.shownAt = at
		w.shown.logged = true
	})
}

// readLocks drops the hidden conversations that the process has closed. Where
// the log names none, the one last opened among those that it locks is taken to be on show.
func (w *watcher) readLocks() {
	if w.shown == nil || !w.shown.logged {
		w.shown = nil
		for id, f := range w.flags {
			if id != filepath.Base(id) || !newConversation(w.agent.Home, id, f.OpenedAt).lockedBy(w.agent) {
				continue
			}
			c := w.hold(id, f.OpenedAt)
			if w.shown == nil || c.heldAt.After(w.shown.heldAt) {
				w.shown = c
			}
		}
	}
	maps.DeleteFunc(w.held, func(_ string, c *conversation) bool { return c != w.shown && !c.lockedBy(w.agent) })
}

func (w *watcher) hold(id string, at time.Time) *conversation {
	if w.held[id] == nil {
		w.held[id] = newConversation(w.agent.Home, id, at)
	}
	return w.held[id]
}

// mostUrgent returns the update of the conversation that most needs the person, and when time alone may change that.
func (w *watcher) mostUrgent(now time.Time) (u session.Update, recheck time.Time) {
	if w.shown == nil {
		return provider.NoConversation(), time.Time{}
	}
	shown, _ := w.update(w.shown, now) // it is among those held
	var held []session.Update
	for _, id := range slices.Sorted(maps.Keys(w.held)) {
		update, at := w.update(w.held[id], now)
		held = append(held, update)
		recheck = attention.Earliest(recheck, at)
	}
	return provider.MostUrgent(shown, w.shown.shownAt, held), recheck
}

func (w *watcher) update(c *conversation, now time.Time) (u session.Update, recheck time.Time) {
	for _, mark := range []*time.Time{&c.heldAt, &c.shownAt, &c.workedAt, &c.lastBeforeRewrite} {
		*mark = session.Rewound(*mark, now)
	}
	flag := w.flags[c.id].claim()
	v := c.verdict(flag, now)
	facts := c.facts()
	facts.Background = flag.States == working && v.Report.States == 0 && v.Transcript.States.Has(session.Done)
	return v.Update(facts), v.Recheck
}
