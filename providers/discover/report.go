package discover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/lineage"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// byReport is where a script's claim says that it is from.
const byReport = "agentdeck report"

// hearing is a report on its way to its agent.
type hearing struct {
	report.Report
	line lineage.Chain
	// spooled is set if the report has waited on disk, and dir is then its caller's folder.
	spooled bool
	dir     string
}

// Hear gives a report to the agent above the process that made it, if it is that
// agent's own. After an error the caller should spool it, though it may yet be heard.
func (d *Discovery) Hear(ctx context.Context, caller int, r report.Report) error {
	h := hearing{Report: r, line: d.catalog().Lineage(caller)}
	if len(h.line) == 0 {
		return errors.New("the caller is not known")
	}
	done := make(chan struct{})
	queued := d.errand(func(ctx context.Context) {
		defer close(done)
		d.hear(ctx, h)
	})
	if !queued {
		return errors.New("too many reports wait")
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// hear finds the agent that a report is about, which may be new or have ended, and gives it the report.
func (d *Discovery) hear(ctx context.Context, h hearing) {
	if h.line.InTask() {
		return // a task's stream says it all
	}
	if d.tellAbove(h) {
		return
	}
	g, ok := volunteer(d.catalog(), h.line, h.Report)
	if !ok {
		return
	}
	pane := d.paneOf(ctx, h.line)
	if d.tellAbove(h) { // the look at its pane found it
		return
	}
	if !proc.Alive(g.Key()) {
		d.postLastReport(h, g, pane)
		return
	}
	a := d.admit(ctx, provider.Found{Key: g.Key()}, g, "", pane.put) // its first alert must know its pane
	pane.seat(a, g)
	a.take(h)
}

// tellAbove reports whether a tracked agent is above the caller, and gives it the report if that is its own.
func (d *Discovery) tellAbove(h hearing) bool {
	a, tracked := d.above(h)
	if a != nil {
		a.take(h)
	}
	return tracked
}

// postLastReport tells of a script that had exited before its report was heard.
func (d *Discovery) postLastReport(h hearing, g sighting, pane berth) {
	if h.Hook || !g.volunteer {
		return
	}
	now := time.Now()
	place := session.Place{Provider: g.cli.Name, Dir: h.dir, Script: true, Seen: now.Add(-time.Microsecond)}
	pane.put(&place)
	h.Note.At = now // it is news now
	d.sink.Post(session.Update{Key: g.Key(), Place: &place, Claims: []session.Claim{h.claim()}, Gone: true, Died: true})
}

func (h hearing) claim() session.Claim {
	claim := h.Note.Claim()
	claim.Why = byReport
	return claim
}

// above reports whether a tracked agent is above the caller, and returns it if the report is its own.
func (d *Discovery) above(h hearing) (a *agent, tracked bool) {
	for i, p := range h.line {
		a := d.agent(p.Key())
		switch {
		case a == nil:
		case h.line[:i+1].SpeaksFor(a.name, h.Provider):
			if !a.volunteer || !p.Interactive() || i == h.line.Caller() {
				return a, true
			}
		case !a.volunteer:
			return nil, true
		case i == h.line.Caller() && h.line[:i+1].SpeaksFor(a.name, ""):
			return a, true // a process keeps the name that it first gave
		}
	}
	return nil, false
}

// take turns a report into a claim, or hands it to the agent's watcher.
func (a *agent) take(h hearing) {
	at, stale := a.date(h)
	if stale {
		return
	}
	h.Note.At = at
	if !h.Hook {
		a.post(session.Update{Claims: []session.Claim{h.claim()}})
		return
	}
	a.Heard()
	select {
	case a.notes <- h.Note:
	default: // the watcher is far behind
	}
}

// date returns the time that a report counts from, or says that a newer one has been heard already.
func (a *agent) date(h hearing) (at time.Time, stale bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now, newest := time.Now(), &a.reported
	if h.Hook {
		newest = &a.hooked
	}
	// A CLI's hooks may run side by side, and each of those that come in time counts.
	overtaken := !h.Note.At.After(session.Rewound(*newest, now))
	if overtaken && (h.spooled || !h.Hook) {
		return at, true
	}
	if !overtaken {
		*newest = h.Note.At
	}
	if h.spooled && !a.volunteer { // the CLI's files and screen may know what has happened since
		return h.Note.At, false
	}
	// The report that makes an agent known is news, and no state that was found.
	return provider.Latest(h.Note.At, session.Rewound(a.place.Seen, now).Add(time.Microsecond)), false
}

// anonymous is the provider of a session whose reports name none.
const anonymous = "agent"

// volunteer picks the process that becomes a session when no tracked agent is above the caller.
func volunteer(c *catalog.Catalog, chain lineage.Chain, r report.Report) (sighting, bool) {
	if len(chain.CLIs()) > 0 {
		return reportingCLI(c, chain, r)
	}
	i := chain.Subject(r)
	if i >= len(chain) {
		return sighting{}, false
	}
	if !session.ValidName(r.Label) {
		r.Label = ""
	}
	for r.Label != "" && i+1 < len(chain) && chain[i+1].Label == r.Label && !chain[i+1].Interactive() && chain[i+1].TTY == chain[i].TTY {
		i++ // the label was given to the topmost that has it
	}
	name := cmp.Or(r.Provider, r.Label, anonymous)
	// An integration may also be run by an editor or a server that embeds its CLI.
	ok := session.ValidName(name) && chain[i].PID > 1 && (!r.Hook || r.Label == name)
	return sighting{Process: chain[i].Process, cli: c.Named(name), volunteer: true}, ok
}

// reportingCLI is [volunteer] for a chain that has a CLI in it.
func reportingCLI(c *catalog.Catalog, chain lineage.Chain, r report.Report) (sighting, bool) {
	clis := chain.CLIs()
	nearest := clis[0]
	// As in a pane, a launcher gives way to the program that it starts.
	i := slices.IndexFunc(chain, func(a lineage.Ancestor) bool { return a.IsCLI() && !a.CLI.Script || a.PID == nearest.PID })
	claimsAnother := r.Provider != "" && r.Provider != nearest.CLI.Name
	return sighting{Process: chain[i].Process, cli: c.Named(nearest.CLI.Name)}, len(clis) == 1 && nearest.CLI.Session && !claimsAnother
}
