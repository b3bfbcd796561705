package dispatch

import (
	"context"
	"slices"

	"agentdeck/app/config"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
)

func (d *Dispatcher) listFans(_ context.Context, repo string) ([]protocol.Fan, error) {
	return d.Fans.List(repo), nil
}

func (d *Dispatcher) openFan(ctx context.Context, plan protocol.FanPlan) (protocol.Fan, error) {
	return d.Fans.Open(ctx, plan, server.PeerPID(ctx))
}

func (d *Dispatcher) startAttempt(ctx context.Context, attempt protocol.AttemptStart) (protocol.None, error) {
	return protocol.None{}, d.Fans.Start(ctx, attempt, CallerOf(ctx))
}

func (d *Dispatcher) releaseFan(_ context.Context, ref protocol.FanRef) (protocol.Fan, error) {
	return d.Fans.Release(ref)
}

func (d *Dispatcher) forgetFan(_ context.Context, ref protocol.FanRef) (protocol.None, error) {
	return protocol.None{}, d.Fans.Forget(ref)
}

func (d *Dispatcher) noteAttempt(_ context.Context, note protocol.AttemptNote) (protocol.None, error) {
	return protocol.None{}, d.Fans.Note(note)
}

func (d *Dispatcher) stopFan(ctx context.Context, ref protocol.FanRef) (protocol.None, error) {
	return protocol.None{}, d.Fans.Stop(ctx, ref, CallerOf(ctx))
}

func (d *Dispatcher) closeAttempt(ctx context.Context, ref protocol.FanRef) (protocol.None, error) {
	return protocol.None{}, d.Fans.Close(ctx, ref, CallerOf(ctx))
}

func (d *Dispatcher) fanSettings(context.Context, protocol.None) (protocol.FanPreparation, error) {
	waiting, _ := d.Reloader.Review(protocol.Approval{}) // a config with a mistake is a problem already, and the last good one holds
	settings := d.Settings().Fan
	return protocol.FanPreparation{
		Copy:       settings.Copy,
		Setup:      settings.Setup,
		SetupWaits: slices.ContainsFunc(waiting, func(c protocol.ConfigChange) bool { return c.Key == config.FanSetupKey }),
	}, nil
}
