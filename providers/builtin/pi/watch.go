package pi

import (
	"cmp"
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/core/wake"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// dialogDrawDelay is how long the screen gets to tell a question from an approval, where the extension cannot.
const dialogDrawDelay = 2 * time.Second

// status is what the extension says.
type status struct {
	Conversation, Transcript string
	States                   session.StateSet
	Since                    int64 // Unix milliseconds, or 0 before the first turn
	Tool, Model              string
	Size                     int64 // of the model's context
}

// watcher follows one process through the conversations that it shows.
type watcher struct {
	*cli
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	changed wake.Signal

	locator locator
	file    tail.File
	log     transcript
	judge   turn.Judge
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer c.peers.Leave(w.changed)
	return provider.Loop(ctx, a.Files, w.look)
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		cli: c, agent: a, out: provider.Publisher{Post: post}, changed: wake.NewSignal(),
		locator: newLocator(a),
	}
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	reported, listening := plugin.Read[status](w.agent)
	wait := w.findTranscript(reported, now)
	wait.Signal = w.changed
	wait.AddPaths(plugin.Paths(w.agent)...)
	if reported != nil && reported.States == session.Blocked {
		drawnBy := time.UnixMilli(reported.Since).Add(dialogDrawDelay)
		if provider.Upcoming(drawnBy, now) {
			reported.States |= session.SetOf(session.Running)
			wait.AddDeadline(drawnBy)
		}
	}
	if w.locator.readable() {
		if err := w.file.Follow(ctx, &w.log); err != nil {
			return wait, err
		}
		if w.file.Partial() {
			wait.AddDeadline(now)
		}
	}
	v := w.verdict(reported, now)
	wait.AddDeadline(v.Recheck)
	w.locator.busy = w.log.turn.Open() && v.UnderWay()
	w.share()

	facts := w.facts(reported)
	facts.Channel = listening
	w.out.Publish(v.Update(facts))
	return wait, nil
}

// findTranscript moves to the transcript that the extension names or, without one, that the process seems to write.
func (w *watcher) findTranscript(reported *status, now time.Time) (wait provider.Wait) {
	l := &w.locator
	l.exact = reported != nil
	if l.exact {
		l.own = proc.HostPath(w.agent.PID, reported.Transcript)
		l.path = l.own
	} else {
		recheck := l.observe(now)
		l.locate(w.share())
		wait = provider.Wait{Paths: []string{l.folder}, Deadline: recheck, Redrawn: w.agent.Redrawn}
	}
	if l.path != w.file.Path {
		w.file = tail.File{Path: l.path}
		w.log = transcript{}
	}
	if l.path != "" {
		wait.AddPaths(l.path)
	}
	return wait
}

func (w *watcher) share() []peer {
	return w.peers.Share(w.changed, w.agent.Home, w.locator.folder, w.locator.peer)
}

// verdict gives the judge what a transcript says, and the extension if there is one.
func (w *watcher) verdict(reported *status, now time.Time) turn.Verdict {
	t := &w.log
	// With no turn on record, it may not be the conversation on show.
	known := turn.Context{Opened: w.cutoffs.Adjust(w.agent.Started, now), Incomplete: true, Step: t.step(), Lag: turn.Settle}
	if reported != nil {
		known.Status = session.Claim{States: reported.States, Tool: reported.Tool, At: known.Opened, Why: "extension"}
		if reported.Since > 0 {
			known.Status.At = time.UnixMilli(reported.Since)
		}
	}
	log := &t.turn
	if t.unknownStop {
		log = new(turn.Log)
	}
	v := w.judge.Decide(log, known, now)
	if t.overflowed && reported == nil {
		return allowForCompaction(v, now)
	}
	return v
}

// facts joins what the transcript says, and the extension if there is one.
func (w *watcher) facts(reported *status) session.Facts {
	facts := w.log.facts()
	facts.Skipped = w.file.Skipped
	if w.file.Partial() {
		facts = provider.WithoutTotals(facts)
	}
	if reported == nil {
		return facts
	}
	facts.Conversation = reported.Conversation
	facts.Model = cmp.Or(reported.Model, facts.Model)
	if facts.Context != nil {
		facts.Context.Size = reported.Size
	}
	return facts
}

// Explain implements [provider.Explainer].
func (*cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	var t transcript
	file := tail.File{Path: path}
	err := file.Read(ctx, &t)
	facts := t.facts()
	facts.Skipped = file.Skipped
	return t.turn.Final(turn.Context{Step: t.step()}), facts, err
}
