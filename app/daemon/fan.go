package daemon

import (
	"context"

	"agentdeck/app/api"
	"agentdeck/app/control"
	"agentdeck/app/fan"
	"agentdeck/app/workspace"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// fanAgents implements [fan.Agents].
type fanAgents struct {
	*workspace.Launcher
	*control.Router
	discovery *providers.Discovery
}

func (w fanAgents) CheckLaunch(ctx context.Context, l session.Launch, prompt string) error {
	provider, err := w.Launcher.CheckLaunch(ctx, l)
	if err != nil {
		return err
	}
	return w.discovery.CheckPrompt(&session.Session{ID: l.Starter, Place: session.Place{Provider: provider}}, prompt)
}

func (fanAgents) Alive(key session.Key) bool { return providers.Alive(key) }

func (fanAgents) Runs(pid int) bool { return providers.Runs(pid) }

func (d *daemon) runFans(ctx context.Context, launcher *workspace.Launcher) {
	d.fans = fan.NewRegistry(d.Paths.Fans(), d.Coordinator, fanAgents{launcher, d.router, d.discovery})
	d.group.Go(func() { d.fans.Run(ctx) })
}

func (d *daemon) fanMethods() []api.Handler {
	if d.fans == nil {
		return nil
	}
	var none api.None
	return []api.Handler{
		api.FanList.Handle(func(_ context.Context, repo string) ([]fan.Fan, error) { return d.fans.List(repo), nil }),
		api.FanOpen.Handle(func(ctx context.Context, p fan.Plan) (fan.Fan, error) { return d.fans.Open(ctx, p, api.PeerPID(ctx)) }),
		api.FanStart.Handle(func(ctx context.Context, s fan.Start) (api.None, error) {
			return none, d.fans.Start(ctx, s, api.CallerOf(ctx))
		}),
		api.FanRelease.Handle(func(_ context.Context, ref fan.Ref) (fan.Fan, error) { return d.fans.Release(ref) }),
		api.FanForget.Handle(func(_ context.Context, ref fan.Ref) (api.None, error) { return none, d.fans.Forget(ref) }),
		api.FanNote.Handle(func(_ context.Context, n fan.Note) (api.None, error) { return none, d.fans.Note(n) }),
		api.FanStop.Handle(func(ctx context.Context, ref fan.Ref) (api.None, error) {
			return none, d.fans.Stop(ctx, ref, api.CallerOf(ctx))
		}),
	}
}
