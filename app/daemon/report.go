package daemon

import (
	"context"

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

func (d *daemon) gaps(context.Context, protocol.None) (gaps []session.Gap, _ error) {
	if d.discovery == nil {
		return nil, nil
	}
	for _, s := range d.deck.Status().Live() {
		if x, err := d.deck.Explain(s.ID); err == nil {
			gaps = append(gaps, d.discovery.Gaps(x)...)
		}
	}
	return gaps, nil
}
