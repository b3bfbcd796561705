package claude

import (
	"context"
	"path/filepath"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past { return readPast(ctx, path) }
	return provider.Archive{Root: a.Home, Pattern: "projects/*/*.jsonl", ID: transcriptID, Read: read}.Search(ctx, q)
}

func transcriptID(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }

func readPast(ctx context.Context, path string) (p session.Past) {
	var n names
	for line := range provider.Ends(path) {
		r := parse(line)
		n.record(&r)
		if p.Dir == "" && (r.kind == "user" || r.kind == "assistant") && r.Get("isSidechain") != "true" {
			p.ID, p.Dir = transcriptID(path), strings.Clone(r.cwd)
		}
	}
	if n.copied && n.custom != n.typed && !copyName().MatchString(n.custom) { // the command that proves it may lie between the ends
		var whole transcript
		if (&tail.File{Path: path}).Read(ctx, &whole) == nil {
			n = whole.names
		}
	}
	p.Title = n.title(&status{}, "")
	return p
}
