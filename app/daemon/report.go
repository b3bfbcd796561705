package daemon

import (
	"context"

	"agentdeck/app/integration"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/report"
)

func (d *daemon) report(ctx context.Context, r protocol.Report) (protocol.None, error) {
	if d.discovery == nil {
		return protocol.None{}, nil
	}
	return protocol.None{}, d.discovery.Hear(ctx, server.PeerPID(ctx), report.Report{Provider: r.Provider, Hook: r.Hook, Note: report.Note(r.Note), Label: r.Label})
}

func (d *daemon) heard(provider, home string) {
	if err := integration.NewRecords(d.Paths).NoteHeard(provider, home); err != nil {
		d.Log.Warn("cannot note that an integration works", "error", err)
	}
}

func (d *daemon) gaps(context.Context, protocol.None) (gaps []protocol.Gap, _ error) {
	for _, s := range d.Status().Live() {
		if x, err := d.Explain(s.ID); err == nil && d.discovery != nil {
			for _, gap := range d.discovery.Gaps(x) {
				gaps = append(gaps, protocol.Gap(gap))
			}
		}
	}
	return gaps, nil
}
