package copilot

import (
	"context"
	"path/filepath"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// History implements [provider.Historian]. A conversation has no event log until its first prompt.
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	id := func(path string) string { return filepath.Base(filepath.Dir(path)) }
	read := func(path string) session.Past {
		c := conversation{dir: filepath.Dir(path)}
		c.readWorkspace()
		return session.Past{ID: id(path), Dir: c.workspace.Cwd, Title: c.workspace.title()}
	}
	return provider.Archive{Root: a.Home, Pattern: "session-state/*/events.jsonl", ID: id, Read: read}.Search(ctx, q)
}
