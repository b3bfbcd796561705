package pi

import (
	"cmp"
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// drawing is how long the screen gets to tell a question from an approval, where the extension cannot.
const drawing = 2 * time.Second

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
	agent provider.Agent
	out   provider.Outlet
	alarm provider.Alarm
	marks provider.Marks
	seat  chan struct{}

	locator locator
	file    tail.File
	log     transcript
	judge   turn.Judge
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer c.roster.Leave(w.seat)
	return w.alarm.Loop(ctx, a.Files, w.look)
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		cli: c, agent: a, out: provider.Outlet{Post: post}, seat: make(chan struct{}, 1),
		locator: newLocator(a),
	}
}

func (w *watcher) look(ctx context.Context, now time.Time) error {
	w.alarm.Signal = w.seat
	said, listening := plugin.Read[status](w.agent, &w.alarm)
	if said != nil && said.States == session.Blocked && w.alarm.Before(time.UnixMilli(said.Since).Add(drawing), now) {
		said.States |= session.SetOf(session.Running)
	}
	l := &w.locator
	if l.exact = said != nil; l.exact {
		l.own, l.path = said.Transcript, said.Transcript
	} else {
		w.alarm.Redrawn = w.agent.Redrawn
		l.observe(now, &w.alarm)
		l.locate(w.meet())
		w.alarm.Paths = append(w.alarm.Paths, l.folder)
	}
	if l.path != w.file.Path {
		w.file, w.log = tail.File{Path: l.path}, transcript{}
		if preview := new(transcript); tail.Preview(ctx, l.path, preview) {
			w.publish(w.verdict(preview, said, now), session.Facts{}, said)
		}
	}
	if l.path != "" {
		w.alarm.Paths = append(w.alarm.Paths, l.path)
	}
	if l.readable() {
		if err := w.file.Read(ctx, &w.log); err != nil {
			return err
		}
	}
	v, facts := w.verdict(&w.log, said, now), w.log.facts()
	l.busy = w.log.turn.Open() && v.UnderWay()
	w.meet()
	facts.Skipped, facts.Channel = w.file.Skipped, listening
	w.publish(v, facts, said)
	return nil
}

func (w *watcher) meet() []rival {
	return w.roster.Meet(w.seat, w.agent.Home, w.locator.folder, w.locator.rival)
}

// verdict gives the judge what a transcript says, and the extension if there is one.
func (w *watcher) verdict(t *transcript, said *status, now time.Time) turn.Verdict {
	// With no turn on record, it may not be the conversation on show.
	known := turn.Context{Opened: w.marks.Past(w.agent.Started, now), Incomplete: true, Step: t.step(), Lag: turn.Settle}
	if said != nil {
		known.Status = session.Claim{States: said.States, Tool: said.Tool, At: known.Opened, Why: "extension"}
		if said.Since > 0 {
			known.Status.At = time.UnixMilli(said.Since)
		}
	}
	log := &t.turn
	if t.puzzled {
		log = new(turn.Log)
	}
	v := w.judge.Decide(log, known, now)
	w.alarm.Until(v.Recheck, now)
	return v
}

func (w *watcher) publish(v turn.Verdict, facts session.Facts, said *status) {
	if said != nil {
		facts.Conversation, facts.Model = said.Conversation, cmp.Or(said.Model, facts.Model)
		if facts.Context != nil {
			facts.Context.Size = said.Size
		}
	}
	w.out.Publish(v.Update(facts))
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
