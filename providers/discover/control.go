package discover

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/input"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal/tmux"
)

// exitWithin is how long an agent is given to save its work, before it is killed.
const exitWithin = 5 * time.Second

// abilities lists what the place allows, whatever the state. noKeys says why a control is missing that its CLI has.
func (a *agent) abilities(place session.Place) (can []session.Op, noKeys string) {
	catalog := a.d.catalog()
	if !a.detached {
		can = append(can, session.OpFocus)
	}
	if catalog.PromptRule(a.name) != nil && place.Pane != "" && (tmux.Server{Socket: place.TmuxSocket}).TakesKeys() {
		var typed []session.Op
		typed, noKeys = input.Controls(catalog, a.name, a.firstBindings(), a.nesting)
		can = append(can, typed...)
	}
	k := catalog.Named(a.name)
	if _, stops := k.Provider.(provider.Stopper); stops && a.Thread != "" || a.ownsProcess(k, a.Args) {
		can = append(can, session.OpClose)
	}
	return can, noKeys
}

// ownsProcess reports whether the session's process is provably its CLI, and serves it alone.
// One that only a label or a report made known may be the user's shell.
func (a *agent) ownsProcess(k *catalog.CLI, args []string) bool {
	return !a.detached && a.Thread == "" && k.Process.Match(args) != rules.NoMatch
}

// CheckPrompt refuses clean text that the session's CLI would obey, such as a slash command or a shell escape.
func (d *Discovery) CheckPrompt(s *session.Session, text string) error {
	if p := d.catalog().PromptRule(s.Provider); p != nil && p.Command != nil && p.Command.MatchString(session.Visible(text)) {
		return fmt.Errorf("%s would take that for a command of its own; put a word in front", s.ID)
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
	k := d.catalog().Named(a.name)
	p, err := proc.Again(a.Key)
	if err != nil {
		return err
	}
	owned := a.ownsProcess(k, proc.Args(a.PID))
	if !owned && a.Thread == "" {
		return errors.New("its process is no longer " + k.Label)
	}
	if stopper, ok := k.Provider.(provider.Stopper); ok {
		err = provider.Recover(func() error { return stopper.Stop(ctx, a.Agent) })
	} else if closer, ok := k.Provider.(provider.Closer); ok {
		err = provider.Recover(func() error { return closer.BeforeClose(ctx, a.Agent) })
	}
	if err != nil || !owned {
		return err
	}
	a.setClosing(true)
	proc.RestoreTerminal(ctx, p)
	if err := proc.End(ctx, exitWithin, proc.TerminalTree(p)...); err != nil {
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
	target := input.Target{Catalog: d.catalog(), Session: s, State: state}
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
	return input.Target{Catalog: d.catalog(), Session: s, State: state}.Peek(ctx)
}

// Answer picks an option of the dialog that [Discovery.Peek] returned, if that is still
// what the screen shows. state must return the coordinator's newest verdict.
func (d *Discovery) Answer(ctx context.Context, s *session.Session, state func() session.State, a session.Answer) (session.Option, error) {
	return input.Target{Catalog: d.catalog(), Session: s, State: state}.Answer(ctx, a)
}
