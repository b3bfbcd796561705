package providers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal/tmux"
)

// exitWithin is how long an agent is given to save its work, before it is killed.
const exitWithin = 5 * time.Second

// ErrUntouched is wrapped by a control that failed before anything reached the agent.
var ErrUntouched = provider.ErrUntouched

// abilities lists what the place allows, whatever the state. noKeys says why a control is missing that its CLI has.
func (a *agent) abilities(place session.Place) (can []session.Op, noKeys string) {
	catalog := a.d.catalog()
	if !a.detached {
		can = append(can, session.OpFocus)
	}
	if catalog.prompt(a.name) != nil && place.Pane != "" && (tmux.Server{Socket: place.TmuxSocket}).TakesKeys() {
		var typed []session.Op
		typed, noKeys = a.typedAbilities()
		can = append(can, typed...)
	}
	k := catalog.named(a.name)
	if _, stops := k.provider.(provider.Stopper); stops && a.Thread != "" || a.ownsProcess(k, a.Args) {
		can = append(can, session.OpClose)
	}
	return can, noKeys
}

// typedAbilities lists the controls that keys can safely carry out, and says why if that is not all.
func (a *agent) typedAbilities() (can []session.Op, noKeys string) {
	if a.nesting.opaque {
		return nil, errNested.Error()
	}
	keys := a.keymap(a.firstBindings())
	if keys.submit == "" {
		noKeys = errUnbound.Error()
	} else {
		can = append(can, session.OpContinue, session.OpQueue)
	}
	if keys.interrupt == nil {
		return can, errUnbound.Error()
	}
	return append(can, session.OpInterrupt), noKeys
}

// ownsProcess reports whether the session's process is provably its CLI, and serves it alone.
// One that only a label or a report made known may be the user's shell.
func (a *agent) ownsProcess(k *cli, args []string) bool {
	return !a.detached && a.Thread == "" && k.Process.Match(args) != rules.NoMatch
}

// CheckPrompt refuses clean text that the session's CLI would obey, such as a slash command or a shell escape.
func (d *Discovery) CheckPrompt(s *session.Session, text string) error {
	if p := d.catalog().prompt(s.Provider); p != nil && p.Command != nil && p.Command.MatchString(session.Visible(text)) {
		return fmt.Errorf("%s would take that for a command of its own; put a word in front", s.ID)
	}
	return nil
}

// Send gives a prompt to a session at rest. state must return the coordinator's
// newest verdict. Unless the error wraps [ErrUntouched], the text may have arrived.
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
		func(k *keyboard) error { return k.submit(ctx, text) })
}

// Interrupt ends the turn of a running session. It is otherwise like [Discovery.Send].
func (d *Discovery) Interrupt(ctx context.Context, s *session.Session, state func() session.State) error {
	return d.control(ctx, s, state,
		func(c provider.Channel, a provider.Agent) error { return c.Interrupt(ctx, a, s.Conversation) },
		func(k *keyboard) error { return k.interrupt(ctx) })
}

// control takes the CLI's own channel if that reaches the session, and otherwise the keyboard.
func (d *Discovery) control(ctx context.Context, s *session.Session, state func() session.State,
	direct func(provider.Channel, provider.Agent) error, typed func(*keyboard) error,
) error {
	a := d.agent(s.Key)
	if a == nil {
		return provider.Untouched(proc.ErrGone)
	}
	k, err := d.keyboard(s, state)
	channel, ok := d.catalog().named(a.name).provider.(provider.Channel)
	switch {
	case ok && s.Channel && k.showsDialog(ctx): // the terminal's own dialogs are unknown to a channel
		err = errDialog
	case ok && s.Channel:
		return provider.Recover(func() error { return direct(channel, a.Agent) })
	case k.prompt == nil || k.pane == "" || !k.server.TakesKeys():
		err = errTakesNoKey
	case err == nil:
		k.keys = a.keymap(a.bindings()) // some CLIs take a change at once
		err = typed(k)
	}
	if err != nil && !k.touched {
		return provider.Untouched(err)
	}
	return err
}

// Close ends the session's agent, with the helpers that share its terminal, and any work that would outlive it.
func (d *Discovery) Close(ctx context.Context, s *session.Session) error {
	a := d.agent(s.Key)
	if a == nil {
		return proc.ErrGone
	}
	k := d.catalog().named(a.name)
	p, err := proc.Again(a.Key)
	if err != nil {
		return err
	}
	owned := a.ownsProcess(k, proc.Args(a.PID))
	if !owned && a.Thread == "" {
		return errors.New("its process is no longer " + k.Label)
	}
	if stopper, ok := k.provider.(provider.Stopper); ok {
		err = provider.Recover(func() error { return stopper.Stop(ctx, a.Agent) })
	} else if closer, ok := k.provider.(provider.Closer); ok {
		err = provider.Recover(func() error { return closer.BeforeClose(ctx, a.Agent) })
	}
	if err != nil || !owned {
		return err
	}
	a.setClosing(true)
	proc.RestoreTerminal(ctx, p)
	if err := proc.End(ctx, exitWithin, family(p)...); err != nil {
		a.setClosing(false)
		return err
	}
	return nil
}

// family lists p, and its descendants on the same terminal. A daemon that it started has left that.
func family(p proc.Process) []session.Key {
	keys := []session.Key{p.Key()}
	for _, pid := range proc.Children(p.PID) {
		if child, err := proc.Stat(pid); err == nil && p.TTY != "" && child.TTY == p.TTY && child.Parent == p.PID {
			keys = slices.Concat(keys, family(child))
		}
	}
	return keys
}
