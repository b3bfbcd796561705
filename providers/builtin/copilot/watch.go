package copilot

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// watcher follows one process. After /new it holds several conversations, and the hidden ones go on.
type watcher struct {
	agent provider.Agent
	out   provider.Outlet
	alarm provider.Alarm

	log   *processLog // nil until it is found
	flags map[string]flag
	held  map[string]*conversation
	shown *conversation
}

// Watch implements [provider.Provider].
func (cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := newWatcher(a, post)
	return w.alarm.Loop(ctx, a.Files, w.look)
}

func newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{agent: a, out: provider.Outlet{Post: post}, held: map[string]*conversation{}}
}

func (w *watcher) look(ctx context.Context, now time.Time) error {
	w.alarm.Paths = append(w.alarm.Paths, flagsPath(w.agent.Home))
	w.flags = readFlags(w.agent.Home, w.flags)
	w.readLog()
	w.readLocks()
	if c := w.shown; c != nil && !c.begun {
		if preview := *c; tail.Preview(ctx, c.file.Path, &preview.events) {
			preview.totals = totals{}
			w.out.Publish(w.update(&preview, now))
		}
	}
	for _, c := range w.held {
		c.read(ctx)
		w.alarm.Paths = append(w.alarm.Paths, c.file.Path, c.workspacePath())
	}
	if ctx.Err() == nil {
		w.out.Publish(w.mostUrgent(now))
	}
	return ctx.Err()
}

func (w *watcher) readLog() {
	if w.log == nil {
		for _, log := range listLogs(w.agent.Home) {
			if log.writtenBy(w.agent.PID, w.agent.Started) {
				w.log = &log
			}
		}
	}
	if w.log == nil {
		return // the flags change when it has a conversation to name
	}
	w.alarm.Paths = append(w.alarm.Paths, w.log.path)
	w.log.read(func(id string, at time.Time) {
		w.shown = w.hold(id, at)
		w.shown.shownAt, w.shown.logged = at, true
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
			if c := w.hold(id, f.OpenedAt); w.shown == nil || c.heldAt.After(w.shown.heldAt) {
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

// mostUrgent returns the news of the conversation that most needs the person.
func (w *watcher) mostUrgent(now time.Time) session.Update {
	if w.shown == nil {
		return session.Update{Claims: []session.Claim{{Source: session.Report}, {Source: session.Transcript}}, Facts: &session.Facts{}}
	}
	shown := w.update(w.shown, now)
	var held []session.Update
	for _, id := range slices.Sorted(maps.Keys(w.held)) {
		held = append(held, w.update(w.held[id], now))
	}
	return provider.MostUrgent(shown, w.shown.shownAt, held)
}

func (w *watcher) update(c *conversation, now time.Time) session.Update {
	for _, mark := range []*time.Time{&c.heldAt, &c.shownAt, &c.workedAt, &c.reached} {
		*mark = session.Rewound(*mark, now)
	}
	flag := w.flags[c.id].claim()
	v := c.verdict(flag, now, &w.alarm)
	facts := c.facts()
	facts.Background = flag.States == working && v.Report.States == 0 && v.Transcript.States.Has(session.Done)
	return v.Update(facts)
}
