package daemon

import (
	"context"

	"agentdeck/app/api"
	"agentdeck/app/integration"
	"agentdeck/providers"
)

func (d *daemon) report(ctx context.Context, r providers.Report) (api.None, error) {
	if d.discovery == nil {
		return api.None{}, nil
	}
	return api.None{}, d.discovery.Hear(ctx, api.PeerPID(ctx), r)
}

func (d *daemon) heard(provider, home string) {
	if err := integration.NewRecords(d.Paths).NoteHeard(provider, home); err != nil {
		d.Log.Warn("cannot note that an integration works", "error", err)
	}
}

func (d *daemon) gaps(context.Context, api.None) (gaps []providers.Gap, _ error) {
	for _, s := range d.Status().Live() {
		if x, err := d.Explain(s.ID); err == nil && d.discovery != nil {
			gaps = append(gaps, d.discovery.Gaps(x)...)
		}
	}
	return gaps, nil
}
