package turn

import (
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// Rank returns the state that the verdict's own claims support, and when that began.
func (v Verdict) Rank() (session.State, time.Time) {
	var e session.Evidence
	e.Put(v.Report)
	e.Put(v.Transcript)
	ranked, _ := e.Resolve(time.Time{}) // no time has passed, so nothing has stalled
	return ranked.State, ranked.At
}

// UnderWay reports whether a turn is open, be it running or blocked.
func (v Verdict) UnderWay() bool {
	state, _ := v.Rank()
	return v.End.IsZero() && (state == session.Running || state.Blocked())
}

// With returns the verdict on a conversation together with one of its subagents.
// It is blocked if either is, and done only once both are.
func (v Verdict) With(subagent Verdict) Verdict {
	own, _ := v.Rank()
	other, _ := subagent.Rank()
	joined := v
	switch {
	case subagent.UnderWay() && (!v.UnderWay() || other > own):
		joined.Report = subagent.Report
		joined.Transcript = subagent.Transcript
		joined.End = time.Time{}
		joined.Fresh = false
	case own == session.Done && subagent.End.After(v.End):
		joined.Transcript.At = subagent.End
		joined.End = subagent.End
	}
	joined.Recheck = attention.Earliest(v.Recheck, subagent.Recheck)
	return joined
}

// Update returns the verdict as news of a session, with the turn's times added to the conversation's facts.
func (v Verdict) Update(facts session.Facts) session.Update {
	facts.TurnStart = v.Start
	facts.TurnEnd = v.End
	return session.Update{Claims: []session.Claim{v.Report, v.Transcript}, Facts: &facts, LastActivity: facts.Recorded}
}
