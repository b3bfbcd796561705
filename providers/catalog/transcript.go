package catalog

import (
	"context"
	"fmt"
	"os"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// TranscriptSummary is what one transcript says by itself, named as in a session. It holds no conversation text.
type TranscriptSummary struct {
	State   session.State    `json:"state"`
	Model   string           `json:"model,omitempty"`
	Tokens  *session.Tokens  `json:"tokens,omitempty"`
	CostUSD *float64         `json:"cost_usd,omitempty"`
	Changes *session.Changes `json:"changes,omitempty"`
	Skipped int              `json:"skipped_records,omitempty"`
}

// ReadTranscript sums up one of a CLI's transcripts, as a session that showed it would be.
func (c *Catalog) ReadTranscript(ctx context.Context, name, path string) (TranscriptSummary, error) {
	if err := c.Check(name); err != nil {
		return TranscriptSummary{}, err
	}
	explainer, ok := c.Named(name).Provider.(provider.Explainer)
	if !ok {
		return TranscriptSummary{}, fmt.Errorf("%s has no transcript that AgentDeck reads; use --screen", name)
	}
	info, err := os.Stat(path)
	if err != nil {
		return TranscriptSummary{}, err
	}
	if !info.Mode().IsRegular() {
		return TranscriptSummary{}, fmt.Errorf("%s is not a regular file", path)
	}
	verdict, facts, err := explainer.Explain(ctx, path)
	if err != nil {
		return TranscriptSummary{}, fmt.Errorf("read %s: %w", path, err)
	}
	if facts.Recorded.IsZero() && facts.Skipped > 0 {
		return TranscriptSummary{}, fmt.Errorf("%s holds no record of a conversation with %s; check --provider", path, name)
	}
	const maxModel = 64
	facts = facts.Plausible()
	state, _ := verdict.Rank()
	return TranscriptSummary{
		State: state, Model: session.Printable(facts.Model, maxModel),
		Tokens: facts.Tokens, CostUSD: facts.CostUSD, Changes: facts.Changes, Skipped: facts.Skipped,
	}, nil
}
