package dispatch

import (
	"context"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// history answers for this machine, and unless the query is local, for the hosts too.
func (d *Dispatcher) history(ctx context.Context, q history.Query) (history.Report, error) {
	if err := q.Check(); err != nil {
		return history.Report{}, err
	}
	d.Deck.Flush() // so that a sleep which has only just ended is known as a gap
	report, err := d.History.Report(ctx, q)
	if d.isDemo() && err == nil {
		report.Merge(d.Script.History(q.Bounded(time.Now())))
	}
	if q.Local || len(d.Deck.Status().Hosts) == 0 {
		return report, err
	}
	if err != nil { // the hosts' history is still worth having
		report = history.MissingReport(q.Bounded(time.Now()), session.Local, err)
	}
	for _, theirs := range d.Hosts.History(ctx, q) {
		report.Merge(theirs)
	}
	return report, nil
}

func (d *Dispatcher) today(ctx context.Context, _ session.Intent, _ *session.Session) (session.Result, error) {
	report, err := d.history(ctx, history.Today(zone.Now()))
	return session.Result{Today: report.Summary()}, err
}

func (d *Dispatcher) clearHistory(ctx context.Context, host string) (protocol.None, error) {
	if host != "" {
		return protocol.None{}, d.Hosts.ClearHistory(ctx, host)
	}
	return protocol.None{}, d.History.Clear(ctx)
}
