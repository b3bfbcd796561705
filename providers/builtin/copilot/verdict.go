package copilot

import (
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// verdict gives the judge what the events and the flag's claim say.
func (c *conversation) verdict(flag session.Claim, now time.Time, alarm *provider.Alarm) turn.Verdict {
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
	if !c.turn.Open() {
		if len(c.pending.requests) > 0 && c.pending.askedAt.After(c.heldAt) { // it asks between turns too
			return turn.Verdict{Report: session.Claim{Source: session.Report}, Transcript: known.Step}
		}
		known.Opened = provider.Latest(c.heldAt, c.shownAt)
		if c.turn.Last().Before(c.reached) { // a rewind cuts the log before it records itself
			known.Opened = provider.Latest(known.Opened, c.reached)
		}
		if c.workedAt.After(c.turn.Last().Add(maxLag)) {
			known.Prompted = c.workedAt
		}
		if c.heldUp(flag, now, alarm) {
			known.Status = session.Claim{}
		}
	}
	v := c.judge.Decide(&c.turn, known, now)
	alarm.Until(v.Recheck, now)
	return v
}

// heldUp reports whether the flag is still that of a turn which has ended. It soon falls, unless a background
// shell holds it up, perhaps for ever. It is given time, because until it falls after an abort the CLI ignores Enter.
func (c *conversation) heldUp(flag session.Claim, now time.Time, alarm *provider.Alarm) bool {
	if flag.States != working || !flag.At.Before(c.turn.Last().Add(lag)) {
		return false
	}
	return c.turn.Latest().Outcome == turn.Failed || !alarm.Before(c.turn.Last().Add(maxLag), now)
}

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := conversation{file: tail.File{Path: path}}
	err := c.file.Read(ctx, &c.events)
	return c.turn.Final(turn.Context{Step: c.pending.step(c.turn.Latest().Start)}), c.facts(), err
}
