package discover

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// byReport is where a script's claim says that it is from.
const byReport = "agentdeck report"

// delivery is a report on its way to its agent.
type delivery struct {
	report.Report
	// chain starts with the process that made it.
	chain lineage.Chain
	// spooled is set if the report has waited on disk, and dir is then its caller's folder.
	spooled bool
	dir     string
}

func (r delivery) claim() session.Claim {
	claim := r.Note.Claim()
	claim.Why = byReport
	return claim
}

// Hear gives a report to the agent above the process that made it, if it is that
// agent's own. After an error the caller should spool it, though it may yet be heard.
func (d *Discovery) Hear(ctx context.Context, caller int, r report.Report) error {
	chain := d.catalog().Lineage(caller)
	if len(chain) == 0 {
		return message.New("caller_unknown", "the caller is not known")
	}
	done := make(chan struct{})
	queued := d.enqueue(func(ctx context.Context) {
		defer close(done)
		d.deliver(ctx, delivery{Report: r, chain: chain})
	})
	if !queued {
		return message.New("too_many_reports", "too many reports wait")
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Recall lists again a live session of an earlier run, with its last one-off
// report: a script that waits will not say so twice.
func (d *Discovery) Recall(key session.Key, name string, said session.Claim) {
	d.enqueue(func(ctx context.Context) { d.recall(ctx, key, name, said) })
}

func (d *Discovery) recall(ctx context.Context, key session.Key, name string, said session.Claim) {
	p, err := proc.Again(key)
	if err != nil {
		return
	}
	// What needs no report may have happened meanwhile, so a CLI whose screen can tell is left to that.
	cli := d.catalog().Named(name)
	hasRules := len(cli.Screen)+len(cli.Title) > 0
	if hasRules && cli.Process.Match(proc.Args(p.PID)) != rules.NoMatch {
		return
	}
	a := d.admit(ctx, candidate{Process: p, cli: cli, thread: key.Thread, selfReported: true})
	said.Why = byReport + ", before AgentDeck restarted"
	a.post(session.Update{Claims: []session.Claim{said}})
	d.findPanes(ctx, a)
}

// deliver finds the agent that a report is about, which may be new or have ended, and gives it the report.
func (d *Discovery) deliver(ctx context.Context, r delivery) {
	if r.chain.InTask() {
		return // a task's stream says it all
	}
	if d.deliverToTracked(r) {
		return
	}
	c, ok := subjectOf(d.catalog(), r.chain, r.Report)
	if !ok {
		return
	}
	c.locations = d.locate(ctx, r.chain) // its first alert must know its pane
	if d.deliverToTracked(r) {           // the scan of its pane found it
		return
	}
	if !proc.Alive(c.Key()) {
		d.postLastReport(r, c)
		return
	}
	a := d.admit(ctx, c)
	a.joinPanes(c.locations)
	a.takeReport(r)
}

// deliverToTracked reports whether a tracked agent is above the caller, and gives it the report if that is its own.
func (d *Discovery) deliverToTracked(r delivery) bool {
	for i, ancestor := range r.chain {
		a := d.agent(ancestor.Key())
		if a == nil {
			continue
		}
		if a.ownsReport(r, i) {
			a.takeReport(r)
			return true
		}
		if !a.selfReported {
			return true
		}
	}
	return false
}

// ownsReport reports whether a report is about the agent, which is at that index in its chain.
func (a *agent) ownsReport(r delivery, at int) bool {
	below := r.chain[:at+1]
	if !a.selfReported {
		return below.SpeaksFor(a.name, r.Provider)
	}
	if at == r.chain.Caller() {
		return below.SpeaksFor(a.name, "") // a process keeps the name that it first gave
	}
	return !r.chain[at].Interactive() && below.SpeaksFor(a.name, r.Provider)
}

// postLastReport tells of a script that had exited before its report was heard.
func (d *Discovery) postLastReport(r delivery, c candidate) {
	if r.Hook || !c.selfReported {
		return
	}
	now := time.Now()
	place := session.Place{Provider: c.cli.Name, Dir: r.dir, Script: true, Seen: now.Add(-time.Microsecond)}
	sortInnermostFirst(c.locations, c.PID)
	setLocations(&place, c.locations)
	r.Note.At = now // it is news now
	d.sink.Post(session.Update{Key: c.Key(), Place: &place, Claims: []session.Claim{r.claim()}, Gone: true, Died: true})
}

// takeReport turns a report into a claim, or hands it to the agent's watcher.
func (a *agent) takeReport(r delivery) {
	at, stale := a.dateReport(r)
	if stale {
		return
	}
	r.Note.At = at
	if !r.Hook {
		a.post(session.Update{Claims: []session.Claim{r.claim()}})
		return
	}
	a.noteIntegrationWorks()
	r.Note.Transcript = proc.HostPath(a.PID, r.Note.Transcript)
	select {
	case a.notes <- new(r.Note):
	default: // the watcher is far behind
	}
}

// dateReport returns the time that a report counts from, or says that a newer one has been heard already.
func (a *agent) dateReport(r delivery) (at time.Time, stale bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	newest := &a.lastReport
	if r.Hook {
		newest = &a.lastHook
	}
	// A CLI's hooks may run side by side, and each of those that come in time counts.
	overtaken := !r.Note.At.After(session.Rewound(*newest, now))
	if overtaken && (r.spooled || !r.Hook) {
		return time.Time{}, true
	}
	if !overtaken {
		*newest = r.Note.At
	}
	if r.spooled && !a.selfReported { // the CLI's files and screen may know what has happened since
		return r.Note.At, false
	}
	// The report that makes an agent known is news, and no state that was found.
	return provider.Latest(r.Note.At, session.Rewound(a.place.Seen, now).Add(time.Microsecond)), false
}
