package gemini

import (
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// watcher follows one process through all the chats that it shows.
type watcher struct {
	*gemini
	agent provider.Agent
	out   provider.Outlet
	alarm provider.Alarm
	marks provider.Marks
	// seat is its place in the roster, and receives when that changes.
	seat chan struct{}

	pid      int // of the worker that locator is for
	locator  *locator
	shown    *conversation // nil if none is known
	title    session.Claim // what the pane's title says
	judge    turn.Judge
	approval *approval // nil unless a hook alone has told of one
}

// Watch implements [provider.Provider].
func (g *gemini) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := g.newWatcher(a, post)
	defer g.roster.Leave(w.seat)
	return w.alarm.Loop(ctx, a.Files, w.look)
}

func (g *gemini) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{gemini: g, agent: a, out: provider.Outlet{Post: post}, seat: make(chan struct{}, 1)}
}

func (w *watcher) look(ctx context.Context, now time.Time) error {
	w.alarm.Signal, w.alarm.Titles, w.alarm.Redrawn = w.seat, w.agent.Titles, w.agent.Redrawn
	w.readTitle(now)
	if err := w.read(ctx, now); err != nil {
		return err
	}
	w.watchApproval(now)
	w.alarm.Paths = w.paths()
	w.out.Publish(w.update(now))
	return nil
}

// worker returns the process that does the work. The launcher starts it as a
// child, and starts it afresh when a setting such as trust changes.
func (w *watcher) worker() proc.Process {
	for _, pid := range proc.Children(w.agent.PID) {
		if child, err := proc.Stat(pid); err == nil && w.rules.Process.Match(proc.Args(pid)) != rules.NoMatch {
			return child
		}
	}
	return proc.Process{PID: w.agent.PID, Started: w.agent.Started}
}

func (w *watcher) read(ctx context.Context, now time.Time) error {
	worker := w.worker()
	relaunched := worker.PID != w.agent.PID
	if w.locator == nil || worker.PID != w.pid && relaunched {
		w.pid, w.locator = worker.PID, newLocator(w.agent, worker.Started, &w.alarm)
		if relaunched { // or else the chats may be written from a sandbox
			w.locator.author.Written = provider.WrittenBy(worker.Key())
		}
	}
	w.hear()
	l := w.locator
	l.locate(ctx, w.roster.Meet(w.seat, l.home, l.dir, l.rival), now)
	w.roster.Meet(w.seat, l.home, l.dir, l.rival)
	switch {
	case l.path == "":
		w.shown = nil
		return nil
	case w.shown == nil || w.shown.path != l.path:
		if w.shown = newConversation(ctx, l.current, w.agent.Dir); w.shown.partial {
			w.alarm.Again(now)
			return nil
		}
	case l.author.Of(l.path) == provider.Pending: // the last write may turn out to be another's
		return nil
	}
	return w.shown.read(ctx)
}

func (w *watcher) update(now time.Time) session.Update {
	if w.shown == nil {
		return session.Update{Facts: &session.Facts{}, Claims: []session.Claim{{Source: session.Transcript}}}
	}
	facts, v := w.shown.facts(), w.verdict(now)
	if !v.End.IsZero() {
		w.alarm.Exits = w.shown.shells(w.locator.started)
		facts.Background = len(w.alarm.Exits) > 0
	}
	return v.Update(facts)
}

func (w *watcher) paths() []string {
	p := w.locator.project
	if p == "" {
		return []string{registry(w.agent.Home)}
	}
	paths := []string{p.chats(), p.inputs()}
	if w.shown != nil && w.shown.folder != "" {
		paths = append(paths, w.shown.folder)
	}
	return paths
}
