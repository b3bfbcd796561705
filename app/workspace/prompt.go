package workspace

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// promptWithin is how long a launch with a prompt waits for its agent to show a state.
const promptWithin = 20 * time.Second

// FirstPrompts holds the prompts that agents are started with, until they can take them.
type FirstPrompts interface {
	CheckFirst(provider, text string) error
	AddFirst(ctx context.Context, id, text string, script int) error
}

// LaunchWithPrompt is [Launcher.Launch] for an intent that has a prompt. That is queued, and never on a command line, where others could read it.
func (l *Launcher) LaunchWithPrompt(ctx context.Context, in session.Intent, prompts FirstPrompts) (session.Result, error) {
	command, err := l.prepare(ctx, in)
	if err != nil {
		return session.Result{}, err
	}
	if err := prompts.CheckFirst(command.provider, in.Prompt); err != nil {
		return session.Result{}, err
	}
	ctx = context.WithoutCancel(ctx) // an agent that has started gets its prompt, even if whoever asked has gone
	agent, script, err := l.start(ctx, command, promptWithin)
	if err != nil {
		return session.Result{}, err
	}
	if agent == nil {
		return session.Result{}, message.New("started_unlisted_no_prompt",
			"{starter} was started, but is not listed, so it did not get the prompt", command.name)
	}
	if err := prompts.AddFirst(ctx, agent.ID, in.Prompt, script); err != nil {
		return session.Result{}, message.New("started_no_prompt", "{session} was started, but did not get the prompt: {cause}", agent.ID, err)
	}
	return session.Result{Session: agent.ID, Message: message.New(message.StartedWithPrompt, "Started; the prompt is queued")}, nil
}
