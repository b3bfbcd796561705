package codex

import (
	"context"
	"path/filepath"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
)

// closingDelay is how long after the daemon has ended a turn its closing record may still be written.
const closingDelay = 2 * time.Second

// decide gives the judge what the rollout, the daemon and the title say of the thread.
func (l *log) decide(now time.Time) turn.Verdict {
	r := &l.rollout
	if l.status == lost && r.turn.Open() {
		// The terminal goes on spinning, so the weaker sources must be overruled.
		return turn.Verdict{
			Report:     session.Claim{Source: session.Report, States: session.SetOf(session.Unknown), Why: "the daemon died during the turn"},
			Transcript: session.Claim{Source: session.Transcript},
		}
	}
	known := turn.Context{
		Opened: l.loadedAt, Incomplete: l.file.Partial() || l.file.Skipped > 0, Step: r.task.step(), Status: l.report(), Lag: closingDelay,
	}
	if l.status.busy() && r.turn.Open() { // the turn may have outlived another terminal
		known.Opened = time.Time{}
	}
	if l.awaitsAction && known.Step.States == session.ToolOpen {
		known.Step.States = session.SetOf(session.NeedsApproval)
		known.Step.Why = "tool call without a result, and the title asks for action"
	}
	if l.unstarted && known.Step.States == session.ToolOpen {
		known.Step.States = session.SetOf(session.NeedsApproval)
		known.Step.Why = "tool call that has not started"
	}
	v := l.judge.Decide(&r.turn, known, now)
	if l.hasScreen && r.task.planned && v.Transcript.States == session.SetOf(session.Done) {
		// Only the screen shows whether the plan still waits, or was turned down.
		v.Transcript.States = session.SetOf(session.Idle, session.NeedsApproval)
		v.Transcript.Why = "turn ended with a plan"
		if v.Report.States != 0 {
			v.Report.States |= v.Transcript.States
		}
	}
	return v
}

// report turns the daemon's status into a claim. The rollout times the end of a
// turn, so that the time is the same whether or not the daemon was heard.
func (l *log) report() session.Claim {
	c := session.Claim{At: l.since}
	switch l.status {
	case unreported, lost:
		return session.Claim{}
	case resting:
		c.States = session.AtRest
		c.Why = "daemon: idle"
	case failed:
		c.States = session.SetOf(session.Error)
		c.Why = "daemon: system error"
		if l.rollout.turn.Begun() || l.rollout.rewound { // what failed may have been a compaction, or been taken back
			c.States = session.AtRest
		}
	case active:
		c.States = session.SetOf(session.Running)
		c.Why = "daemon: active"
	case asking:
		c.States = session.SetOf(session.NeedsInput)
		c.Why = "daemon: waiting on user input"
	case approving:
		c.States = session.SetOf(session.NeedsApproval)
		c.Why = "daemon: waiting on approval"
	}
	if c.At.IsZero() && l.status.busy() {
		c.At = l.rollout.openSince()
	}
	return c
}

// Explain implements [provider.Explainer]. Subagents are found if the file lies in its place, in sessions/YEAR/MONTH/DAY.
func (*codex) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	id := rolloutID(path)
	w := watcher{home: home(filepath.Join(path, "..", "..", "..", "..", ".."))}
	for again := true; again; again = w.partial() {
		if err := w.read(ctx, []thread{{id: id, path: path}}); err != nil {
			return turn.Verdict{}, session.Facts{}, err
		}
	}
	c := conversation{w.logs[id]}
	for _, l := range w.logs {
		if l.id != id {
			c = append(c, l)
		}
	}
	r := &c[0].rollout
	v := r.turn.Final(turn.Context{Step: r.task.step()})
	return v, c.facts(v), nil
}
