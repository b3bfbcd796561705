package providers

import (
	"slices"

	"agentdeck/core/lazy"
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

// bindings reads what the user has rebound in the agent's CLI.
func (a *agent) bindings() provider.Bindings {
	if rebinder, ok := a.d.catalog().named(a.name).provider.(provider.Rebinder); ok {
		return readBindings(rebinder, a.Agent)
	}
	return provider.Bindings{}
}

// readBindings binds no key if the CLI's package panics, since the usual ones may do something else.
func readBindings(rebinder provider.Rebinder, a provider.Agent) provider.Bindings {
	bindings := provider.Bindings{Submit: []string{}, Interrupt: []string{}}
	_ = provider.Recover(func() error {
		bindings = rebinder.Bindings(a)
		return nil
	})
	return bindings
}

// keymap returns the agent's keys, given what is rebound. The user's own prompt rule has the last word on how to interrupt.
func (a *agent) keymap(b provider.Bindings) keymap {
	catalog := a.d.catalog()
	if catalog.Prompts[a.name] != nil {
		b.Interrupt = nil
	}
	return newKeymap(catalog.prompt(a.name), b)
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
