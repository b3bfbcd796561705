package input

import (
	"slices"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/nesting"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// keymap has the keys, by their names in tmux, that work one agent's input box. An action with no key cannot be done.
type keymap struct {
	submit string
	// interrupt is pressed in turn.
	interrupt []string
}

// submitKey matches the keys that every terminal can send. It leaves out those that are other keys too, or signals.
var submitKey = lazy.Regexp(`^(Enter|M-Enter|C-[abe-gj-ln-y])$`)

// readBindings binds no key if the CLI's package panics, since the usual ones may do something else.
func readBindings(rebinder provider.Rebinder, a provider.Agent) provider.Bindings {
	bindings := provider.Bindings{Submit: []string{}, Interrupt: []string{}}
	_ = provider.Recover(func() error {
		bindings = rebinder.Bindings(a)
		return nil
	})
	return bindings
}

// newKeymap returns the keys of a prompt rule, each replaced by another if the user has taken its action from it.
func newKeymap(prompt *rules.Prompt, b provider.Bindings) keymap {
	m := keymap{submit: pickKey("Enter", b.Submit, submitKey().MatchString)}
	for _, usual := range prompt.Interrupt {
		key := pickKey(usual, b.Interrupt, rules.InterruptKey)
		if key == "" {
			return keymap{submit: m.submit}
		}
		m.interrupt = append(m.interrupt, key)
	}
	return m
}

// pickKey returns the usual key if that is still bound, or else the first bound one that is safe, or nothing.
func pickKey(usual string, bound []string, safe func(string) bool) string {
	if bound == nil || slices.Contains(bound, usual) {
		return usual
	}
	if i := slices.IndexFunc(bound, safe); i >= 0 {
		return bound[i]
	}
	return ""
}

// Bindings reads what the user has rebound in an agent's CLI.
func Bindings(cli *catalog.CLI, a provider.Agent) provider.Bindings {
	if rebinder, ok := cli.Provider.(provider.Rebinder); ok {
		return readBindings(rebinder, a)
	}
	return provider.Bindings{}
}

// keymapOf returns a CLI's keys, given what is rebound. The user's own prompt rule has the last word on how to interrupt.
func keymapOf(c *catalog.Catalog, name string, b provider.Bindings) keymap {
	if c.Prompts[name] != nil {
		b.Interrupt = nil
	}
	return newKeymap(c.PromptRule(name), b)
}

// Controls lists the controls that keys can safely carry out for a CLI with a prompt rule, and says why if that is not all.
func Controls(c *catalog.Catalog, name string, b provider.Bindings, layout nesting.Layout) (can []session.Op, whyNot string) {
	if layout.Opaque {
		return nil, errNested.Error()
	}
	keys := keymapOf(c, name, b)
	if keys.submit != "" {
		can = append(can, session.OpContinue, session.OpQueue)
	}
	if keys.interrupt != nil {
		can = append(can, session.OpInterrupt)
	}
	if keys.submit == "" || keys.interrupt == nil {
		return can, errUnbound.Error()
	}
	return can, ""
}
