package gemini

import (
	"context"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/proc"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/rules"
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
	judge    judge
	approval *approval // nil unless a hook alone has told of one
}

// Watch implements [provider.Provider].
func (g *gemini) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := g.newWatcher(a, post)
	defer g.roster.Leave(w.seat)
	return w.alarm.Loop(ctx, a.Files, w.look)
}

func (g *gemini) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	w := &watcher{gemini: g, agent: a, out: provider.Outlet{Post: post}, seat: make(chan struct{}, 1)}
	w.judge.alarm = &w.alarm
	return w
}

func (w *watcher) look(ctx context.Context, now time.Time) error {
	w.alarm.Signal, w.alarm.Titles = w.seat, w.agent.Titles
	w.judge.see(w.rules.ReadTitle(w.alarm.Title).States != 0, strings.HasPrefix(w.alarm.Title, "◇"), now)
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
func (w *watcher) worker() (pid int, started time.Time) {
	for _, pid := range proc.Children(w.agent.PID) {
		if child, err := proc.Stat(pid); err == nil && w.rules.Process.Match(proc.Args(pid)) != rules.NoMatch {
			return pid, child.Started
		}
	}
	return w.agent.PID, w.agent.Started
}

func (w *watcher) read(ctx context.Context, now time.Time) error {
	pid, started := w.worker()
	if w.locator == nil || pid != w.pid && pid != w.agent.PID {
		w.pid, w.locator = pid, newLocator(w.agent, started, &w.alarm)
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
	}
	return w.shown.read(ctx)
}

func (w *watcher) update(now time.Time) session.Update {
	if w.shown == nil {
		return session.Update{Facts: &session.Facts{}, Claims: []session.Claim{{Source: session.Transcript}}}
	}
	facts, claim := w.shown.facts(), w.judge.claim(w.shown, w.marks.Past(w.locator.followed, now), now)
	switch {
	case claim.States.Has(session.Running) || claim.Tool != "":
		facts.TurnEnd = time.Time{}
	case facts.TurnEnd.IsZero(): // cut off
		facts.TurnStart = time.Time{}
	default:
		w.alarm.Exits = w.shown.shells(w.locator.started)
		facts.Background = len(w.alarm.Exits) > 0
	}
	return session.Update{Facts: facts, Claims: []session.Claim{claim}, Stirred: facts.Recorded}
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
