package gemini

import (
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/core/wake"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// watcher follows one process through all the chats that it shows.
type watcher struct {
	*gemini
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	// changed is notified when another process in its folder changes.
	changed wake.Signal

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
	defer g.peers.Leave(w.changed)
	return provider.Loop(ctx, a.Files, w.look)
}

func (g *gemini) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{gemini: g, agent: a, out: provider.Publisher{Post: post}, changed: wake.NewSignal()}
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	wait := provider.Wait{Signal: w.changed, Titles: w.agent.Titles, Redrawn: w.agent.Redrawn, Notes: w.agent.Notes}
	w.readTitle(up.Title, now)
	w.followWorker()
	w.applyHook(up.Note)

	l := w.locator
	others := w.peers.Share(w.changed, l.home, l.dir, l.peer)
	wait.AddDeadline(l.locate(ctx, others, now))
	w.peers.Share(w.changed, l.home, l.dir, l.peer)
	if err := w.read(ctx); err != nil {
		return wait, err
	}
	wait.AddDeadline(w.watchApproval(now))
	wait.AddPaths(w.paths()...)

	update, more := w.update(now)
	wait.Add(more)
	w.out.Publish(update)
	return wait, nil
}

// worker returns the process that does the work. The launcher starts it as a
// child, and starts it afresh when a setting such as trust changes.
func (w *watcher) worker() proc.Process {
	for _, pid := range proc.Children(w.agent.PID) {
		child, err := proc.Stat(pid)
		if err == nil && w.rules.Process.Match(proc.Args(pid)) != rules.NoMatch {
			return child
		}
	}
	return proc.Process{PID: w.agent.PID, Started: w.agent.Started}
}

// followWorker starts a new locator for each new worker.
func (w *watcher) followWorker() {
	worker := w.worker()
	relaunched := worker.PID != w.agent.PID
	replaced := relaunched && worker.PID != w.pid
	if w.locator != nil && !replaced {
		return
	}
	w.pid = worker.PID
	w.locator = newLocator(w.agent, worker.Started)
	if relaunched { // or else the chats may be written from a sandbox
		w.locator.author.Written = provider.WrittenBy(worker.Key())
	}
}

// read catches up with the chat that the locator has found.
func (w *watcher) read(ctx context.Context) error {
	l := w.locator
	switch {
	case l.path == "":
		w.shown = nil
		return nil
	case w.shown == nil || w.shown.path != l.path:
		w.shown = newConversation(l.current, w.agent.Dir)
	case l.author.Of(l.path) == provider.Pending && !w.shown.main.file.Partial(): // the last write may turn out to be another's
		return nil
	}
	return w.shown.follow(ctx)
}

func (w *watcher) update(now time.Time) (session.Update, provider.Wait) {
	if w.shown == nil {
		return session.Update{Facts: &session.Facts{}, Claims: []session.Claim{{Source: session.Transcript}}}, provider.Wait{}
	}
	facts := w.shown.facts()
	v := w.verdict(now)
	wait := provider.Wait{Deadline: v.Recheck}
	if w.shown.main.file.Partial() {
		wait.AddDeadline(now)
	}
	if !v.End.IsZero() {
		wait.Exits = w.shown.shells(w.agent.PID, w.locator.started)
		facts.Background = len(wait.Exits) > 0
	}
	return v.Update(facts), wait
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
