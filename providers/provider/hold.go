package provider

import (
	"context"

	"agentdeck/core/session"
)

// Holder is a provider whose CLI's own channel gives its requests for approval, and takes their answers.
// A CLI that hands them to a hook or a script has an [Integration] that sets Holds instead.
type Holder interface {
	// Hold passes each request of the conversation to decide, and the decision back, until ctx ends.
	// The CLI's own dialog must stay open meanwhile, and a decision must reach only the request that it is for.
	Hold(ctx context.Context, a Agent, conversation string, decide Decide) error
}

// Decide offers a request in the inbox until ctx ends. After an error, nothing is decided.
type Decide func(ctx context.Context, r session.Request) (session.Decision, error)
