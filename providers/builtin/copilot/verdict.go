package copilot

import (
	"context"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// verdict gives the judge what the events and the flag's claim say.
func (c *conversation) verdict(flag session.Claim, now time.Time) turn.Verdict {
	if flag.At.Before(c.heldAt.Add(-clockSlack)) { // a killed process left it
		flag = session.Claim{}
	}
	if flag.States == working {
		c.workedAt = flag.At
	}
	known := turn.Context{
		Opened: c.heldAt, Incomplete: c.file.Skipped > 0 || !c.workedAt.IsZero(),
		Step: c.pending.step(c.turn.Latest().Start), Status: flag, Lag: turn.Settle,
	}
	var recheck time.Time
	if !c.turn.Open() {
		if len(c.pending.requests) > 0 && c.pending.askedAt.After(c.heldAt) { // it asks between turns too
			return turn.Verdict{Report: session.Claim{Source: session.Report}, Transcript: known.Step}
		}
		known.Opened = provider.Latest(c.heldAt, c.shownAt)
		if c.turn.Last().Before(c.lastBeforeRewrite) { // a rewind cuts the log before it records itself
			known.Opened = provider.Latest(known.Opened, c.lastBeforeRewrite)
		}
		if c.workedAt.After(c.turn.Last().Add(maxFlagLag)) {
			known.Prompted = c.workedAt
		}
		var stale bool
		stale, recheck = c.flagIsStale(flag, now)
		if stale {
			known.Status = session.Claim{}
		}
	}
	v := c.judge.Decide(&c.turn, known, now)
	v.Recheck = attention.Earliest(v.Recheck, recheck)
	return v
}

// flagIsStale reports whether the flag still says "working" for a turn that has ended. It is soon cleared, unless a background
// shell keeps it set, perhaps for ever. It is given until recheck, because until it is cleared after an abort the CLI ignores Enter.
func (c *conversation) flagIsStale(flag session.Claim, now time.Time) (stale bool, recheck time.Time) {
	if flag.States != working || !flag.At.Before(c.turn.Last().Add(flagLag)) {
		return false, time.Time{}
	}
	clearedBy := c.turn.Last().Add(maxFlagLag)
	if c.turn.Latest().Outcome != turn.Failed && provider.Upcoming(clearedBy, now) {
		return false, clearedBy
	}
	return true, time.Time{}
}

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := conversation{file: tail.File{Path: path}}
	err := c.file.Read(ctx, &c.events)
	return c.turn.Final(turn.Context{Step: c.pending.step(c.turn.Latest().Start)}), c.facts(), err
}
