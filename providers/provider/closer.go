package provider

import "context"

// Closer is a provider whose turns may run in another process, where they would go on unseen after Close.
// Unlike those of a [Stopper], they are not listed once their terminal has gone.
type Closer interface {
	// BeforeClose ends the agent's turns, blocked ones included, and approves nothing.
	BeforeClose(ctx context.Context, a Agent) error
}
