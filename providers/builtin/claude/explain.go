package claude

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/tail"
)

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := newConversation(transcriptID(path), path)
	err := c.read(ctx, tail.Written{})
	open := c.openCalls(c.main.turn.Latest().Start)
	return c.main.turn.Final(turn.Context{Step: open.step(0)}), c.facts(), err
}
