package daemon

import (
	"context"
	"slices"

	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// methods are what the control socket answers, besides the deck's own operations.
func (d *daemon) methods() []server.Handler {
	return slices.Concat(d.taskMethods(), d.fanMethods(), d.mailMethods(), []server.Handler{
		server.HandleIntents(d.do),
		server.Handle(protocol.Explain, func(_ context.Context, id string) (protocol.Explanation, error) {
			x, err := d.Explain(id)
			return protocol.ExplanationOf(x), err
		}),
		server.Handle(protocol.SendReport, d.report),
		server.Handle(protocol.Gaps, d.gaps),
		server.Handle(protocol.Prompts, func(_ context.Context, id string) ([]session.Prompt, error) { return d.router.Prompts(id) }),
		server.Await(protocol.AskHuman, d.askHuman),
		server.Await(protocol.AwaitQuestion, d.awaitQuestion),
		server.Handle(protocol.Peek, d.peek),
		server.Await(protocol.Answer, d.answer),
		server.Handle(protocol.Review, d.review),
		server.Handle(protocol.Viewed, d.viewed),
		server.Handle(protocol.HotkeyProblem, d.hotkeyProblem),
		server.Handle(protocol.AllowsAuto, func(context.Context, protocol.None) (bool, error) { return d.settings.Load().AllowAuto, nil }),
		server.Handle(protocol.Quit, d.stop),
	})
}

// stop answers [protocol.Quit].
func (d *daemon) stop(context.Context, protocol.None) (protocol.None, error) {
	d.quit(protocol.ErrQuit)
	return protocol.None{}, nil
}
