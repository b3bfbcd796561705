package provider

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/core/turn"
)

// Explainer is a provider that can sum up a transcript with no process behind it.
type Explainer interface {
	// Explain reads the file at path, and its subagents' if they lie where the CLI puts them.
	Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error)
}
