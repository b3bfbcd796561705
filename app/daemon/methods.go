package daemon

import (
	"context"
	"slices"

	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/focus"
	"agentdeck/app/paths"
	"agentdeck/app/settings"
	"agentdeck/providers/caller"

	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// methods are what the control socket answers, besides the deck's own operations.
func (d *daemon) methods() []server.Handler {
	return slices.Concat(d.taskMethods(), d.fanMethods(), d.mailMethods(), []server.Handler{
		server.HandleIntents(d.doForCaller),
		server.Handle(protocol.Explain, func(_ context.Context, id string) (protocol.Explanation, error) {
			x, err := d.deck.Explain(id)
			return protocol.ExplanationOf(x), err
		}),
		server.Handle(protocol.SendReport, d.report),
		server.Handle(protocol.Gaps, d.gaps),
		server.Handle(protocol.Prompts, func(_ context.Context, id string) ([]session.Prompt, error) { return d.queue.Prompts(id) }),
		server.Await(protocol.AskHuman, func(ctx context.Context, q session.Question) (session.Reply, error) {
			return d.deck.Ask(ctx, d.askerOf(ctx), q)
		}),
		server.Await(protocol.AwaitQuestion, func(ctx context.Context, _ protocol.None) (string, error) {
			return d.focuser.AwaitQuestion(ctx, server.PeerPID(ctx))
		}),
		server.Handle(protocol.Peek, d.inbox.Peek),
		server.Await(protocol.Answer, func(ctx context.Context, a session.Answer) (session.Option, error) {
			return d.inbox.Answer(ctx, dispatch.CallerOf(ctx), a)
		}),
		server.Handle(protocol.Review, func(_ context.Context, a protocol.Approval) ([]protocol.ConfigChange, error) {
			return d.reloader.Review(a)
		}),
		server.Handle(protocol.Viewed, d.viewed),
		server.Handle(protocol.HotkeyProblem, d.hotkeyProblem),
		server.Handle(protocol.AllowsAuto, func(context.Context, protocol.None) (bool, error) { return d.settings.Load().AllowAuto, nil }),
		server.Handle(protocol.Quit, d.stop),
	})
}

// askerOf returns the session that a request comes from, even where its process alone does not tell.
func (d *daemon) askerOf(ctx context.Context) string {
	id := dispatch.CallerOf(ctx).Session
	if id != "" {
		return id
	}
	return caller.Asker(d.settings.Load().Catalog, server.PeerPID(ctx), d.deck.Status().Sessions)
}

// viewed answers [protocol.Viewed].
func (d *daemon) viewed(ctx context.Context, ids []string) ([]string, error) {
	if d.Demo {
		return nil, nil
	}
	return focus.Viewed(ctx, d.deck, ids), nil
}

// Review is [protocol.Review] for when no coordinator runs, with this process as the caller.
func Review(p paths.Paths, file config.File, r protocol.Approval) ([]protocol.ConfigChange, error) {
	return settings.Review(p, file, r, func(c session.Caller) error { return dispatch.Permit(protocol.Review, c, r) })
}
