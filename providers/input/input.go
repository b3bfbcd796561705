package input

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal"
)

// Target is an agent to read or to type into.
type Target struct {
	Catalog   *catalog.Catalog
	Terminals terminal.Kinds
	Session   *session.Session
	// State must return the coordinator's newest verdict.
	State func() session.State
}

func (t Target) keyboard() (*keyboard, error) {
	s := t.Session
	if !s.HasScreen() {
		return nil, errTakesNoKey
	}
	server, err := t.Terminals.Server(s.Terminal)
	if err != nil {
		return nil, err
	}
	cli := t.Catalog.Named(s.Provider)
	k := &keyboard{
		server:  server,
		pane:    s.Terminal.Pane,
		key:     s.Key,
		state:   t.State,
		rules:   []*rules.Set{cli.Provider.Rules(), cli.Set},
		prompt:  t.Catalog.PromptRule(s.Provider),
		answers: t.Catalog.AnswerRules(s.Provider),
	}
	k.sender, _ = server.(terminal.Sender)
	return k, nil
}

// Submit types text into the empty prompt, and sends it. Unless the error wraps [provider.ErrUntouched], the text may have arrived.
func (t Target) Submit(ctx context.Context, b provider.Bindings, text string) error {
	return t.typeWith(b, func(k *keyboard) error { return k.submit(ctx, text) })
}

// Interrupt presses the keys that end a turn. Its errors are as those of [Target.Submit].
func (t Target) Interrupt(ctx context.Context, b provider.Bindings) error {
	return t.typeWith(b, func(k *keyboard) error { return k.interrupt(ctx) })
}

func (t Target) typeWith(b provider.Bindings, act func(*keyboard) error) error {
	k, err := t.keyboard()
	if err != nil {
		return provider.Untouched(err)
	}
	if k.prompt == nil || k.sender == nil {
		return provider.Untouched(errTakesNoKey)
	}
	k.keys = keymapOf(t.Catalog, t.Session.Provider, b)
	err = act(k)
	if err != nil && !k.touched {
		return provider.Untouched(err)
	}
	return err
}

// CheckNoDialog returns an error if the agent's screen provably shows a dialog.
func (t Target) CheckNoDialog(ctx context.Context) error {
	if t.showsDialog(ctx) {
		return provider.Untouched(errDialog)
	}
	return nil
}

func (t Target) showsDialog(ctx context.Context) bool {
	k, err := t.keyboard()
	if err != nil {
		return false
	}
	v, err := k.server.View(ctx, k.pane)
	return err == nil && k.shown(v)&session.Blocked != 0
}

// Peek returns the agent's screen, with the options of a dialog that could be answered.
func (t Target) Peek(ctx context.Context) (session.Peek, error) {
	s := t.Session
	if !s.HasScreen() {
		return session.Peek{}, message.New("no_screen_to_show", "{session} is not in tmux or under agentdeck run, so it has no screen to show", s.ID)
	}
	k, err := t.keyboard()
	if err != nil {
		return session.Peek{}, err
	}
	v, err := k.server.View(ctx, k.pane)
	if err != nil {
		return session.Peek{}, err
	}
	d, err := k.readDialog(v)
	d.peek.Text = session.PrintableLines(v.Screen)
	if err != nil && s.State.Blocked() {
		d.peek.Refusal = err.Error()
		d.peek.RefusalDetail = message.Of(err)
	}
	return d.peek, nil
}

// Answer picks an option of the dialog that [Target.Peek] returned, if that is still what the screen shows.
func (t Target) Answer(ctx context.Context, a session.Answer) (session.Option, error) {
	k, err := t.keyboard()
	if err != nil {
		return session.Option{}, err
	}
	return k.answer(ctx, a)
}
