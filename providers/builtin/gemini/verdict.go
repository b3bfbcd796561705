package gemini

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
)

// titleDelay is how long the title may lag behind the transcript.
const titleDelay = 2 * time.Second

// readTitle notes what the pane's title says of a turn, and since when.
func (w *watcher) readTitle(title string, now time.Time) {
	var states session.StateSet
	switch {
	case w.rules.ReadTitle(title).States != 0:
		states = session.SetOf(session.Running)
	case strings.HasPrefix(title, "◇"):
		states = session.AtRest
	}
	if states != w.title.States {
		w.title = session.Claim{States: states, At: now}
	}
}

// verdict gives the judge what the chat on show and the title say.
func (w *watcher) verdict(now time.Time) turn.Verdict {
	c := w.shown
	known := turn.Context{
		Opened: w.cutoffs.Adjust(w.locator.followed, now), Incomplete: c.main.file.Partial() || c.main.file.Skipped > 0, Step: c.main.step(),
		Status: w.title, StatusLeads: true, Lag: titleDelay,
	}
	v := w.judge.Decide(&c.main.turn, known, now)
	// The title has its own rank among the evidence, and hooks have that of a report.
	v.Report = session.Claim{Source: session.Report}
	// The screen must not end work that has no record yet, or it would be idle until the records are read.
	if v.Transcript.States == 0 && w.title.States.Has(session.Running) {
		v.Transcript.States = session.SetOf(session.Running) | session.Blocked
		v.Transcript.At = w.title.At
		v.Transcript.Why = "work that has no record yet"
	}
	return v
}

// Explain implements [provider.Explainer].
func (*gemini) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	known := chat{path: path}
	m := chatName().FindStringSubmatch(filepath.Base(path))
	if m != nil {
		known.short = m[2]
	}
	c := newConversation(known, "")
	err := c.read(ctx)
	return c.main.turn.Final(turn.Context{Step: c.main.step()}), c.facts(), err
}
