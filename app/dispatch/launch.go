package dispatch

import (
	"context"

	"agentdeck/core/session"
)

func (d *Dispatcher) choices(ctx context.Context, _ session.Intent, _ *session.Session) (session.Result, error) {
	if d.isDemo() {
		return session.Result{Choices: d.Script.Choices()}, nil
	}
	return session.Result{Choices: d.Launcher.Choices(ctx)}, nil
}

func (d *Dispatcher) pastConversations(ctx context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	if d.isDemo() {
		return session.Result{Choices: d.Script.Past(in.Launch.Starter)}, nil
	}
	choices, err := d.Launcher.Past(ctx, in.Launch.Starter)
	return session.Result{Choices: choices}, err
}

func (d *Dispatcher) launch(ctx context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	if d.isDemo() {
		return d.Script.Launch(ctx, in, d.Deck)
	}
	if in.Prompt != "" {
		return d.Launcher.LaunchWithPrompt(ctx, in, d.Queue)
	}
	return d.Launcher.Launch(ctx, in)
}

func (d *Dispatcher) reopen(ctx context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Launcher.Reopen(ctx, in.Launch.Limit)
}

func (d *Dispatcher) dismissLost(context.Context, session.Intent, *session.Session) (session.Result, error) {
	return d.Launcher.DismissLost(), nil
}

func (d *Dispatcher) lastLines(_ context.Context, starter string) ([]string, error) {
	return d.Launcher.TakeLastLines(starter), nil
}
