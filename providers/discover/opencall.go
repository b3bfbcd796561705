package discover

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

const (
	// startWithin is how long a tool that is immediate may take to end or start its process, if it does not wait.
	startWithin = 2 * time.Second
	// silentAfter is how long any other call may show no sign of work before it may be waiting.
	silentAfter = 5 * time.Second
	// recordLag is how long after its process has started a call may still be recorded.
	recordLag = time.Second
)

// containerClient matches the programs whose commands run elsewhere than below them.
var containerClient = lazy.Regexp(`^(docker|podman|lxc)$`)

// openCall is a tool call with no result yet, of which the transcript cannot say whether it runs or waits for approval.
// Where no screen or report says either, the agent's processes may. The zero value is no call.
type openCall struct {
	claim session.Claim
	// since is when the first of an unbroken series of such calls began, and recorded when the newest record was written.
	since, recorded time.Time
	// noWorkSince is when a check first found no process at work for it, or zero.
	noWorkSince time.Time
	verdict     callVerdict
}

type callVerdict int

const (
	callRuns callVerdict = iota
	callMayWait
	callWaits
)

// callEvidence is what one check finds.
type callEvidence struct {
	// immediate is set for a tool of [provider.Immediate].
	immediate bool
	// lastStart is when the newest process below the agent started, and inContainer is set if its commands may run in one.
	lastStart   time.Time
	inContainer bool
}

func (c *openCall) isOpen() bool { return session.ToolOpen.Within(c.claim.States) }

// take follows the transcript's claim, and the time of its newest record.
func (c *openCall) take(claim session.Claim, recorded time.Time) {
	if !session.ToolOpen.Within(claim.States) {
		*c = openCall{}
		return
	}
	if !c.isOpen() {
		c.since = claim.At
	}
	sameCall := claim.Tool == c.claim.Tool && claim.At.Equal(c.claim.At)
	if !sameCall || !recorded.Equal(c.recorded) {
		c.noWorkSince = time.Time{}
		c.verdict = callRuns
	}
	c.claim = claim
	c.recorded = recorded
}

// judge takes a check's evidence, and returns how long until the next check.
// The start of a process gives no event, so checks come at growing intervals of 1 to 10 s.
func (c *openCall) judge(e callEvidence, now time.Time) time.Duration {
	began := provider.Latest(c.claim.At, c.recorded.Add(-recordLag))
	if e.lastStart.After(began) {
		c.noWorkSince = time.Time{}
	} else if c.noWorkSince.IsZero() || c.noWorkSince.After(now) {
		c.noWorkSince = now
	}
	silence := now.Sub(cmp.Or(c.noWorkSince, now))
	mayBeAtWork := e.inContainer || e.lastStart.After(c.since) // an earlier call may hold this one up
	switch {
	case e.immediate && !mayBeAtWork && silence >= startWithin:
		c.verdict = callWaits
	case silence >= silentAfter:
		c.verdict = callMayWait
	default:
		c.verdict = callRuns
	}
	if !c.noWorkSince.IsZero() && silence < silentAfter {
		return time.Second
	}
	return min(max(now.Sub(began)/20, time.Second), 10*time.Second)
}

// judged returns the transcript's claim, narrowed if the call is known to wait.
func (c *openCall) judged() session.Claim {
	claim := c.claim
	if c.verdict == callWaits {
		claim.States = session.SetOf(session.NeedsApproval)
		claim.At = provider.Latest(claim.At, c.recorded)
		claim.Why = "tool call without a result, and no process was started for it"
	}
	return claim
}

// followCall takes an update from the agent's watcher, and returns it with its transcript's claim as judged.
func (a *agent) followCall(u session.Update) session.Update {
	recorded := a.call.recorded
	if u.Facts != nil {
		recorded = u.Facts.Recorded
	}
	u.Claims = slices.Clone(u.Claims)
	for i, c := range u.Claims {
		if c.Source == session.Report && !c.Once {
			a.reportsState = c.States != 0
		}
		if c.Source != session.Transcript {
			continue
		}
		a.call.take(c, recorded)
		if a.call.isOpen() {
			u.Claims[i] = a.call.judged()
		}
	}
	return u
}

// dialogsUnseen reports whether nothing would tell of a dialog in the agent's terminal.
func (a *agent) dialogsUnseen() bool {
	inPlainTerminal := !a.place.HasScreen() && !a.detached && a.App == ""
	return inPlainTerminal && !a.reportsState && a.lastHook.IsZero() && !a.ended
}

// checkCallSoon has an open call judged, or its verdict taken back. The agent's lock must be held.
func (a *agent) checkCallSoon() {
	if a.call.isOpen() && a.dialogsUnseen() || a.call.verdict != callRuns || a.place.MayBeWaiting {
		a.callChanged.Notify()
	}
}

// watchCalls judges the agent's open calls until ctx ends. It sleeps while there is none to judge.
func (a *agent) watchCalls(ctx context.Context) {
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.callChanged:
		case <-due:
		}
		due = nil
		wait := a.checkCall(a.readProcesses())
		if wait > 0 {
			due = time.After(wait)
		}
	}
}

func (a *agent) readProcesses() callEvidence {
	var e callEvidence
	for _, key := range proc.Trees(a.Key) {
		p, err := proc.Again(key)
		if err != nil || p.PID == a.PID {
			continue
		}
		e.lastStart = provider.Latest(e.lastStart, p.Started.Round(0))
		e.inContainer = e.inContainer || containerClient().MatchString(cmdline.Program(proc.Args(p.PID)))
	}
	return e
}

// checkCall posts what has changed in the verdict on the open call. It returns how long until the next check, or 0.
func (a *agent) checkCall(e callEvidence) (wait time.Duration) {
	immediate, _ := a.cli().Provider.(provider.Immediate)
	a.mu.Lock()
	defer a.mu.Unlock()
	before := a.call.judged()
	if a.call.isOpen() && a.dialogsUnseen() {
		e.immediate = immediate != nil && slices.Contains(immediate.ImmediateTools(), a.call.claim.Tool)
		wait = a.call.judge(e, time.Now())
	} else {
		a.call.verdict = callRuns
		a.call.noWorkSince = time.Time{}
	}
	after := a.call.judged()
	if after.States != before.States {
		a.postLocked(session.Update{Claims: []session.Claim{after}})
	}
	mayWait := a.call.verdict == callMayWait
	if mayWait != a.place.MayBeWaiting {
		a.place.MayBeWaiting = mayWait
		a.postLocked(session.Update{Place: new(a.place)})
	}
	return wait
}

// noteOutput takes the output of a terminal that cannot be read as a sign of life, and perhaps of a dialog's answer.
func (a *agent) noteOutput(now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.place.HasScreen() {
		return
	}
	a.checkCallSoon()
	if now.Sub(a.screen.lastChange) >= changeGap {
		a.screen.lastChange = now
		a.postLocked(session.Update{LastActivity: now})
	}
}
