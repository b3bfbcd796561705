package codex

import (
	"cmp"
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

// log is a thread of the watched session, and its files.
type log struct {
	thread
	// live is unset for a subagent that has been unloaded. Only its numbers count.
	live bool
	// paned is set if the session's screen is read, so that a dialog there is noticed.
	paned bool
	// waits is set if the title says that the open call waits for the person.
	waits bool
	// settling is set while the record of how a turn ended is awaited.
	settling bool
	// taken is when this session took the thread up. What ended earlier is history.
	taken time.Time

	rollout rollout
	file    tail.File
	// partial is set while rollout holds only the end of a long file.
	partial bool
	name    threadName
	index   tail.File
	// title is the name if it is no prompt, as of the name and the prompt in titled.
	title  string
	titled titleBasis
}

// read catches up with the files. For a long rollout, the first call reads only the end.
func (l *log) read(ctx context.Context, h home) error {
	first := l.file.Path == ""
	if first {
		if l.file.Path = l.path; l.path == "" {
			l.file.Path = h.rollout(l.id)
		}
	}
	if first && tail.Preview(ctx, l.file.Path, &l.rollout) {
		l.partial = true
		return nil
	}
	if l.partial {
		l.partial, l.rollout = false, rollout{}
	}
	// The name comes first, so that any prompt that it quotes has been read too.
	if l.above() == "" {
		l.name.thread, l.index.Path = l.id, h.index()
		_ = l.index.Read(ctx, &l.name) // a session does without a name
	}
	if err := l.file.Read(ctx, &l.rollout); err != nil {
		return err
	}
	l.checkName(ctx, h)
	return nil
}

// above returns the thread that started this one, if it is a subagent.
func (l *log) above() string { return cmp.Or(l.parent, l.rollout.parent) }

// focused returns when the person last turned to the thread.
func (l *log) focused() time.Time {
	return provider.Latest(l.taken, created(l.id), l.rollout.turn.start)
}

// titleBasis is what a title was worked out from.
type titleBasis struct {
	name     name
	prompted time.Time
}

// checkName works the title out again, if there is a new name, or a new prompt that it may have come from.
func (l *log) checkName(ctx context.Context, h home) {
	basis := titleBasis{name: l.name.name, prompted: l.titled.prompted}
	if l.name.follows(l.rollout.prompted) {
		basis.prompted = l.rollout.prompted
	}
	if basis != l.titled {
		l.title, l.titled = h.title(ctx, l.id, basis.name), basis
	}
}

// standing is the state of one thread, and the claims behind it.
type standing struct {
	state              session.State
	at                 time.Time
	report, transcript session.Claim
}

func (l *log) standing() standing {
	s := standing{report: l.report(), transcript: l.transcript()}
	if l.status == resting && l.rollout.turn.outcome != session.Running && s.report.States != 0 {
		// What a finished turn still waits for leaves the thread idle.
		s.report.States |= s.transcript.States & session.Blocked
	}
	var e session.Evidence
	e.Put(s.report)
	e.Put(s.transcript)
	// No time has passed at the zero time, so nothing has stalled.
	v, _ := e.Resolve(time.Time{})
	s.state, s.at = v.State, v.At
	return s
}

func (l *log) transcript() session.Claim {
	c := l.rollout.claim()
	switch {
	case l.rollout.turn.outcome == session.Unknown && (l.partial || l.file.Skipped > 0):
		return session.Claim{Source: session.Transcript}
	case !l.status.busy() && !c.At.IsZero() && l.rollout.turn.before(l.taken):
		return session.Claim{Source: session.Transcript, States: session.SetOf(session.Idle), Why: "no turn since the thread was resumed"}
	case l.waits && c.States == session.ToolOpen:
		c.States, c.Why = session.SetOf(session.NeedsApproval), "tool call without a result, and the title asks for action"
	case l.paned && l.rollout.turn.planned && l.rollout.turn.outcome == session.Done:
		// Only the screen shows whether the plan still waits, or was turned down.
		c.States, c.Why = session.SetOf(session.Idle, session.NeedsApproval), "turn ended with a plan"
	}
	return c
}

// report turns the daemon's status into a claim. The rollout times the end of a
// turn, so that the time is the same whether or not the daemon was heard.
func (l *log) report() session.Claim {
	c := session.Claim{Source: session.Report, At: l.since}
	// The rollout also tells of a new turn a moment before the daemon does.
	if l.status == untold || l.settling || l.settles() && l.rollout.turn.start.After(l.since) {
		return session.Claim{Source: session.Report}
	}
	switch l.status {
	case resting:
		c.States, c.Why = session.AtRest, "daemon: idle"
	case failed:
		c.States, c.Why = session.SetOf(session.Error), "daemon: system error"
		if l.rollout.turn.outcome != session.Unknown {
			c.States |= session.SetOf(session.Idle)
		}
	case active:
		c.States, c.Why = session.SetOf(session.Running), "daemon: active"
	case asking:
		c.States, c.Why = session.SetOf(session.NeedsInput), "daemon: waiting on user input"
	case approving:
		c.States, c.Why = session.SetOf(session.NeedsApproval), "daemon: waiting on approval"
	case lost:
		if l.rollout.turn.outcome != session.Running {
			return session.Claim{Source: session.Report}
		}
		// The terminal goes on spinning, so the weaker sources must be overruled.
		return session.Claim{Source: session.Report, States: session.SetOf(session.Unknown), Why: "the daemon died during the turn"}
	}
	if c.At.IsZero() && l.status.busy() {
		c.At = l.rollout.openSince()
	}
	return c
}

// closingDelay is how long after the daemon has ended a turn its closing record may still be written.
const closingDelay = 2 * time.Second

// settles reports whether the daemon says that the thread rests, and the rollout that this session's turn is open.
func (l *log) settles() bool {
	atRest := l.status == resting || l.status == failed
	return atRest && l.rollout.turn.outcome == session.Running && !l.rollout.turn.before(l.taken)
}

// before reports whether all that is known of the turn happened before limit.
func (t *turn) before(limit time.Time) bool {
	last := provider.Latest(t.start, t.end)
	for _, c := range t.calls {
		last = provider.Latest(last, c.at)
	}
	return last.Before(limit)
}
