package opencode

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

const (
	// recordGap is how long a turn may go on between two of its records that follow at once.
	recordGap = 2 * time.Second
	// replyStartDelay is how long a prompt may wait for its reply to open. A process's first takes seconds.
	replyStartDelay = 15 * time.Second
	// autoAnswerDelay is how long a request may be open that OpenCode answers by itself.
	autoAnswerDelay = 500 * time.Millisecond

	questionTool = "question"
	running      = session.StateSet(1 << session.Running)
)

// reader works out the facts of a turn from the rows of one process's conversations.
type reader struct {
	now, started time.Time
	// asked is when the process last logged a request for approval. It logs no answer.
	asked time.Time
}

// progress is how far a thread's latest turn has come. Its zero value has had none.
type progress struct {
	// at is when it last moved.
	at time.Time
	// outcome is zero while it is open, and step is then what it is doing.
	outcome turn.Outcome
	step    session.Claim
	// reason is why it failed, if it did.
	reason session.Reason
	// recheck is when time alone may change the step, or zero.
	recheck time.Time
}

// log returns a conversation's facts, and what its open turn is doing.
// A hidden conversation, whose approvals no screen shows, needs the process's log for that.
func (r reader) log(c *conversation, hidden bool) (log turn.Log, p progress) {
	own := c.threads[0]
	p = r.thread(own, hidden)
	for _, t := range c.threads[1:] {
		sub := r.thread(t, hidden)
		recheck := attention.Earliest(p.recheck, sub.recheck)
		p = p.with(sub)
		p.recheck = recheck
	}
	if !p.at.IsZero() {
		log.Begin(turn.Prompt, own.prompted.time())
		log.Work(p.at)
	}
	if p.outcome == turn.Failed {
		log.Fail(p.reason, p.at)
	} else if p.outcome != 0 {
		log.End(p.outcome, p.at)
	}
	if max(own.prompted, own.created) <= c.lastCopy && c.lastCopy != 0 {
		log.Copied(c.created.time())
	}
	if c.undo.at != 0 && own.prompted == c.undo.kept {
		log.Copied(c.undo.at.time())
	}
	if own.aside.began > c.lastCopy {
		log.Begin(own.aside.kind, own.aside.began.time())
	}
	if own.aside.ended != 0 {
		log.EndAside(own.aside.kind, own.aside.ended.time())
	}
	return log, p
}

// with adds a subagent's progress to its parent's.
func (p progress) with(sub progress) progress {
	states := sub.step.States
	switch {
	case states.Within(session.Blocked), states == session.ToolOpen && !p.step.States.Within(session.Blocked):
		return progress{at: provider.Latest(p.at, sub.at), step: sub.step}
	case p.outcome != turn.Finished:
		return p
	case states == running:
		return progress{at: provider.Latest(p.at, sub.at), step: session.Claim{States: running, Why: "a subagent works"}}
	case sub.outcome != 0:
		p.at = provider.Latest(p.at, sub.at)
	}
	return p
}

func (r reader) thread(t thread, hidden bool) progress {
	completed := t.completed.time()
	switch {
	case max(t.prompted, t.created).time().Before(r.started): // a killed process leaves its rows unfinished
		return progress{}
	case t.prompted > max(t.created, t.completed), t.completed == 0 && t.created.time().Before(r.started):
		return r.between(t.prompted.time(), replyStartDelay, "a prompt has no reply")
	case t.completed == 0:
		step, recheck := r.open(t.tool, hidden)
		return progress{at: max(t.prompted, t.updated).time(), step: step, recheck: recheck}
	case t.failure == "MessageAbortedError", t.denied:
		return progress{at: completed, outcome: turn.Interrupted}
	case t.failure != "":
		return progress{at: completed, outcome: turn.Failed, reason: t.reason}
	case t.prompted > t.created, t.compaction, !slices.Contains([]string{"stop", "length"}, t.finish):
		return r.between(completed, recordGap, "between steps")
	}
	return progress{at: completed, outcome: turn.Finished}
}

// between is the progress of a turn whose next record is due. If none comes, it may have been dropped.
func (r reader) between(since time.Time, due time.Duration, why string) progress {
	p := progress{at: since, step: session.Claim{States: running, Why: why}}
	if provider.Upcoming(since.Add(due), r.now) {
		p.recheck = since.Add(due)
	} else {
		p.step.States |= session.SetOf(session.Idle)
	}
	return p
}

// open returns the step of a reply that has not ended.
func (r reader) open(call tool, hidden bool) (step session.Claim, recheck time.Time) {
	if call.name == "" || call.begun {
		return session.Claim{States: running, Tool: call.name, Why: "reply open"}, time.Time{}
	}
	started := call.started.time()
	if call.name == questionTool {
		return session.Claim{States: session.SetOf(session.NeedsInput), Tool: call.name, At: started, Why: "question open"}, time.Time{}
	}
	step = session.Claim{States: session.ToolOpen, Tool: call.name, Why: "tool open"}
	// These either show a sign of work at once or end at once, unless they wait.
	immediate := slices.Contains([]string{"bash", "edit", "write", "apply_patch", "read"}, call.name)
	asked := r.asked.After(started.Add(-autoAnswerDelay))
	if !hidden || !immediate || !asked {
		return step, time.Time{}
	}
	if provider.Upcoming(r.asked.Add(recordGap), r.now) {
		return step, r.asked.Add(recordGap)
	}
	return session.Claim{States: session.SetOf(session.NeedsApproval), Tool: call.name, At: started, Why: "asked, and the tool has not begun"}, time.Time{}
}

// status sums up what the process says of some of its sessions.
func (r reader) status(activities []activity) (c session.Claim, recheck time.Time) {
	c = session.Claim{Source: session.Report}
	var rested time.Time
	for _, a := range activities {
		if !a.Busy {
			rested = provider.Latest(rested, a.Since.time())
			continue
		}
		ask, at := a.waitingRequest(r.now)
		recheck = attention.Earliest(recheck, at)
		if ask != nil {
			return ask.claim(), recheck
		}
		c.Retrying = c.Retrying || a.Retrying
		if c.States == 0 || a.Since.time().Before(c.At) {
			c.States = running
			c.At = a.Since.time()
			c.Why = "busy"
		}
	}
	if c.States == 0 && !rested.IsZero() {
		c.States = session.AtRest
		c.At = rested
		c.Why = "not busy"
	}
	return c, recheck
}

// verdict gives the judge what the database and the process say of a conversation.
func (w *watcher) verdict(r reader, c *conversation, reported *status) turn.Verdict {
	onScreen := c.id == w.onShow && w.agent.HasScreen()
	hidden := !onScreen && reported == nil
	log, p := r.log(c, hidden)
	report, recheck := r.status(reported.of(c))
	report = refineBusy(report, &log, p.step, p.at)
	// A failure is recorded after its session has stopped being busy.
	v := c.judge.Decide(&log, turn.Context{Opened: r.started, Step: p.step, Status: report, Lag: recordGap}, r.now)
	v.Recheck = attention.Earliest(v.Recheck, attention.Earliest(p.recheck, recheck))
	return v
}

// Explain implements [provider.Explainer]. The transcript is the database, and the conversation the one last used.
func (*cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := conversation{counted: map[string]millis{}}
	err := read(ctx, path, func(d *database) {
		d.each(`SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT 1`, nil, []any{&c.id}, nil)
		c.read(d)
	})
	if err == nil && len(c.threads) == 0 {
		err = errors.New("the database holds no conversation")
	}
	if err != nil {
		return turn.Verdict{}, session.Facts{}, err
	}
	log, p := reader{}.log(&c, false) // with no time, no deadline is upcoming
	return log.Final(turn.Context{Step: p.step}), c.facts(), nil
}
