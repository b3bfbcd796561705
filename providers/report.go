package providers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// byReport is where a script's claim says that it is from.
const byReport = "agentdeck report"

// Report is what one call of "agentdeck report" says. It holds no conversation text.
type Report struct {
	// Provider is the CLI that the caller speaks for, if it says.
	Provider string `json:"provider,omitempty"`
	// Hook is set for an integration's note, which the provider interprets.
	Hook bool          `json:"hook,omitempty"`
	Note provider.Note `json:"note"`
	// Label is the name that the caller's environment gives its agent.
	Label string `json:"label,omitempty"`
}

// StateReport returns the report that the agent above the caller is in a state. The name may be empty.
func StateReport(name string, state session.State, tool string, now time.Time) (Report, error) {
	if name != "" && !rules.ValidName(name) {
		return Report{}, fmt.Errorf("provider %q must be a short lower-case word, such as \"build\"", name)
	}
	note := provider.Note{States: session.SetOf(state), Tool: tool, At: now}
	if state == session.Unknown {
		note.States = 0
	}
	return ownReport(Report{Provider: name, Note: note}), nil
}

// HookReport trims what a CLI gave its integration. It returns false if nothing in it is news.
func HookReport(name string, payload []byte, now time.Time) (Report, bool) {
	trim := trimmer(name)
	if trim == nil {
		return Report{}, false
	}
	note := trim(payload, now)
	sound := session.Facts{CostUSD: note.CostUSD, Limits: note.Limits}.Sound()
	note.CostUSD, note.Limits = sound.CostUSD, sound.Limits
	news := note.Event != "" || note.Conversation != ""
	if note.At.IsZero() {
		note.At = now
	}
	return ownReport(Report{Provider: name, Hook: true, Note: note}), news
}

// hearing is a report on its way to its agent.
type hearing struct {
	Report
	line lineage
	// spooled is set if the report has waited on disk, and dir is then its caller's folder.
	spooled bool
	dir     string
}

// Hear gives a report to the agent above the process that made it, if it is that
// agent's own. After an error the caller should spool it, though it may yet be heard.
func (d *Discovery) Hear(ctx context.Context, caller int, r Report) error {
	h := hearing{Report: r, line: d.catalog().lineage(caller)}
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
	if slices.ContainsFunc(h.line, func(a ancestor) bool { return supervises(a.args) }) {
		return // a task's stream says it all
	}
	if d.tellAbove(h) {
		return
	}
	g, ok := h.line.volunteer(d.catalog(), h.Report)
	if !ok {
		return
	}
	pane := d.paneOf(ctx, h.line)
	if d.tellAbove(h) { // the look at its pane found it
		return
	}
	if !Alive(g.Key()) {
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

// final reports whether r can be a script's last word.
func (r Report) final() bool {
	return !r.Hook && (r.Note.States == session.SetOf(session.Done) || r.Note.States == session.SetOf(session.Error))
}

func (r Report) claim() session.Claim {
	claim := r.Note.Claim()
	claim.Why = byReport
	return claim
}

// above reports whether a tracked agent is above the caller, and returns it if the report is its own.
func (d *Discovery) above(h hearing) (a *agent, tracked bool) {
	for i, p := range h.line {
		a := d.agent(p.Key())
		switch {
		case a == nil:
		case h.line[:i+1].speaksFor(a.name, h.Provider):
			if !a.volunteer || !p.interactive() || i == h.line.caller() {
				return a, true
			}
		case !a.volunteer:
			return nil, true
		case i == h.line.caller() && h.line[:i+1].speaksFor(a.name, ""):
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
