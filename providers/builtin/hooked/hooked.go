// Package hooked is the provider of a CLI of which AgentDeck knows only its rules and its hooks.
package hooked

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// New returns the provider. integration says where the hooks go.
func New(ruleFile []byte, integration func(provider.Site) provider.Integration) provider.Provider {
	return cli{rules: rules.MustParse(ruleFile), integration: integration}
}

type cli struct {
	rules       *rules.Set
	integration func(provider.Site) provider.Integration
}

func (c cli) Rules() *rules.Set { return c.rules }

// Integration implements [provider.Integrator].
func (c cli) Integration(s provider.Site) provider.Integration { return c.integration(s) }

// Watch posts the claim of each hook.
func (cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case note := <-a.Notes:
			if note.States != 0 {
				post(session.Update{Claims: []session.Claim{note.Claim()}, Facts: &session.Facts{Conversation: note.Conversation}})
			}
		}
	}
}
