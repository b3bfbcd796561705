package discover

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/input"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// exitWithin is how long an agent is given to save its work, before it is killed.
const exitWithin = 5 * time.Second

// ownsProcess reports whether the session's process is provably its CLI, and serves it alone.
// One that only a label or a report made known may be the user's shell.
func (a *agent) ownsProcess(cli *catalog.CLI, args []string) bool {
	return !a.detached && a.Thread == "" && cli.Process.Match(args) != rules.NoMatch
}

// CheckPrompt refuses clean text that the session's CLI would obey, such as a slash command or a shell escape.
func (d *Discovery) CheckPrompt(s *session.Session, text string) error {
	rule := d.catalog().PromptRule(s.Provider)
	if rule != nil && rule.Command != nil && rule.Command.MatchString(session.Visible(text)) {
		return message.New("prompt_is_command", "{session} would run that as a command of its own; put an ordinary word in front of it", s.ID)
	}
	return nil
}

// Send gives a prompt to a session at rest. state must return the coordinator's
// newest verdict. Unless the error wraps [provider.ErrUntouched], the text may have arrived.
func (d *Discovery) Send(ctx context.Context, s *session.Session, state func() session.State, text string) error {
	text, err := session.CleanPrompt(text)
	if err == nil {
		err = d.CheckPrompt(s, text)
	}
	if err != nil {
		return provider.Untouched(err)
	}
	return d.control(ctx, s, state,
		func(c provider.Channel, a provider.Agent) error { return c.Send(ctx, a, s.Conversation, text) },
		func(t input.Target, b provider.Bindings) error { return t.Submit(ctx, b, text) })
}

// Interrupt ends the turn of a running session. It is otherwise like [Discovery.Send].
func (d *Discovery) Interrupt(ctx context.Context, s *session.Session, state func() session.State) error {
	return d.control(ctx, s, state,
		func(c provider.Channel, a provider.Agent) error { return c.Interrupt(ctx, a, s.Conversation) },
		func(t input.Target, b provider.Bindings) error { return t.Interrupt(ctx, b) })
}

// Close ends the session's agent, with the helpers that share its terminal, and any work that would outlive it.
func (d *Discovery) Close(ctx context.Context, s *session.Session) error {
	a := d.agent(s.Key)
	if a == nil {
		return proc.ErrGone
	}
	cli := a.cli()
	p, err := proc.Again(a.Key)
	if err != nil {
		return err
	}
	owned := a.ownsProcess(cli, proc.Args(a.PID))
	if !owned && a.Thread == "" {
		return message.New("process_replaced", "its process is no longer {cli}", cli.Label)
	}
	if stopper, ok := cli.Provider.(provider.Stopper); ok {
		err = provider.Recover(func() error { return stopper.Stop(ctx, a.Agent) })
	} else if closer, ok := cli.Provider.(provider.Closer); ok {
		err = provider.Recover(func() error { return closer.BeforeClose(ctx, a.Agent) })
	}
	if err != nil || !owned {
		return err
	}
	a.setClosing(true)
	if a.App == "" { // or its terminal is the app's
		proc.RestoreTerminal(ctx, p)
	}
	if err := proc.EndTerminalTree(ctx, exitWithin, p); err != nil {
		a.setClosing(false)
		return err
	}
	return nil
}

// control takes the CLI's own channel if that reaches the session, and otherwise the keyboard.
func (d *Discovery) control(ctx context.Context, s *session.Session, state func() session.State,
	direct func(provider.Channel, provider.Agent) error, typed func(input.Target, provider.Bindings) error,
) error {
	a := d.agent(s.Key)
	if a == nil {
		return provider.Untouched(proc.ErrGone)
	}
	target := d.target(s, state)
	channel, ok := target.Catalog.Named(a.name).Provider.(provider.Channel)
	if !ok || !s.Channel {
		return typed(target, a.bindings()) // some CLIs take a change of keys at once
	}
	if err := target.CheckNoDialog(ctx); err != nil { // the terminal's own dialogs are unknown to a channel
		return err
	}
	return provider.Recover(func() error { return direct(channel, a.Agent) })
}

// Peek returns the session's screen, with the options of a dialog that could be answered.
func (d *Discovery) Peek(ctx context.Context, s *session.Session) (session.Peek, error) {
	state := func() session.State { return s.State }
	return d.target(s, state).Peek(ctx)
}

// Answer picks an option of the dialog that [Discovery.Peek] returned, if that is still
// what the screen shows. state must return the coordinator's newest verdict.
func (d *Discovery) Answer(ctx context.Context, s *session.Session, state func() session.State, a session.Answer) (session.Option, error) {
	return d.target(s, state).Answer(ctx, a)
}

func (d *Discovery) target(s *session.Session, state func() session.State) input.Target {
	return input.Target{Catalog: d.catalog(), Terminals: d.Terminals, Session: s, State: state}
}
