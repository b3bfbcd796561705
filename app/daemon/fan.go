package daemon

import (
	"context"

	"agentdeck/app/control"
	"agentdeck/app/dispatch"
	"agentdeck/app/fan"
	"agentdeck/app/server"
	"agentdeck/app/workspace"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/discover"
	"agentdeck/providers/proc"
)

// fanAgents implements [fan.Agents].
type fanAgents struct {
	*workspace.Launcher
	*control.Router
	discovery *discover.Discovery
}

func (w fanAgents) CheckLaunch(ctx context.Context, l session.Launch, prompt string) error {
	provider, err := w.Launcher.CheckLaunch(ctx, l)
	if err != nil {
		return err
	}
	return w.discovery.CheckPrompt(&session.Session{ID: l.Starter, Place: session.Place{Provider: provider}}, prompt)
}

func (fanAgents) Alive(key session.Key) bool { return proc.Alive(key) }

func (fanAgents) Runs(pid int) bool { return proc.Exists(pid) }

func (d *daemon) runFans(ctx context.Context, launcher *workspace.Launcher) {
	d.fans = fan.NewRegistry(d.Paths.Fans(), d.Coordinator, fanAgents{launcher, d.router, d.discovery})
	d.group.Go(func() { d.fans.Run(ctx) })
}

func (d *daemon) fanMethods() []server.Handler {
	if d.fans == nil {
		return nil
	}
	var none protocol.None
	return []server.Handler{
		server.Handle(protocol.FanList, func(_ context.Context, repo string) ([]protocol.Fan, error) { return d.fans.List(repo), nil }),
		server.Handle(protocol.FanOpen, func(ctx context.Context, p protocol.FanPlan) (protocol.Fan, error) {
			return d.fans.Open(ctx, p, server.PeerPID(ctx))
		}),
		server.Handle(protocol.FanStart, func(ctx context.Context, s protocol.AttemptStart) (protocol.None, error) {
			return none, d.fans.Start(ctx, s, dispatch.CallerOf(ctx))
		}),
		server.Handle(protocol.FanRelease, func(_ context.Context, ref protocol.FanRef) (protocol.Fan, error) { return d.fans.Release(ref) }),
		server.Handle(protocol.FanForget, func(_ context.Context, ref protocol.FanRef) (protocol.None, error) { return none, d.fans.Forget(ref) }),
		server.Handle(protocol.FanNote, func(_ context.Context, n protocol.AttemptNote) (protocol.None, error) { return none, d.fans.Note(n) }),
		server.Handle(protocol.FanStop, func(ctx context.Context, ref protocol.FanRef) (protocol.None, error) {
			return none, d.fans.Stop(ctx, ref, dispatch.CallerOf(ctx))
		}),
	}
}
