package daemon

import (
	"context"
	"slices"

	"agentdeck/app/api"
	"agentdeck/core/session"
)

// methods are what the control socket answers, besides the deck's own operations.
func (d *daemon) methods() []api.Handler {
	return slices.Concat(d.taskMethods(), d.fanMethods(), d.mailMethods(), []api.Handler{
		api.Do.Await(d.do),
		api.Explain.Handle(func(_ context.Context, id string) (session.Explanation, error) { return d.Explain(id) }),
		api.Report.Handle(d.report),
		api.Gaps.Handle(d.gaps),
		api.Prompts.Handle(func(_ context.Context, id string) ([]session.Prompt, error) { return d.router.Prompts(id) }),
		api.AskHuman.Await(d.askHuman),
		api.AwaitQuestion.Await(d.awaitQuestion),
		api.Peek.Handle(d.peek),
		api.Answer.Await(d.answer),
		api.Review.Handle(d.review),
		api.Viewed.Handle(d.viewed),
		api.HotkeyProblem.Handle(d.hotkeyProblem),
		api.AllowsAuto.Handle(func(context.Context, api.None) (bool, error) { return d.settings.Load().AllowAuto, nil }),
		api.Quit.Handle(d.stop),
	})
}

// stop answers [api.Quit].
func (d *daemon) stop(context.Context, api.None) (api.None, error) {
	d.quit(api.ErrQuit)
	return api.None{}, nil
}
