package daemon

import (
	"context"

	"agentdeck/app/integration"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/report"
	"agentdeck/core/session"
)

func (d *daemon) report(ctx context.Context, r report.Report) (protocol.None, error) {
	if d.discovery == nil {
		return protocol.None{}, nil
	}
	return protocol.None{}, d.discovery.Hear(ctx, server.PeerPID(ctx), r)
}

func (d *daemon) heard(provider, home string) {
	if err := integration.NewRecords(d.Paths).NoteHeard(provider, home); err != nil {
		d.Log.Warn("cannot note that an integration works", "error", err)
	}
}

func (d *daemon) gaps(context.Context, protocol.None) (gaps []session.Gap, _ error) {
	for _, s := range d.Status().Live() {
		if x, err := d.Explain(s.ID); err == nil && d.discovery != nil {
			gaps = append(gaps, d.discovery.Gaps(x)...)
		}
	}
	return gaps, nil
}
