package pi

import (
	"context"
	"path/filepath"
	"strings"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// History implements [provider.Historian].
func (*cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	archive := provider.Archive{Root: sessionFolder(a), Pattern: "*.jsonl", ID: TranscriptID, Read: readPast}
	usual := filepath.Join(a.Home, "sessions")
	if filepath.Dir(archive.Root) == usual {
		archive.Root = usual
		archive.Pattern = "*/*.jsonl"
	}
	return archive.Search(ctx, q)
}

// TranscriptID returns the conversation's id that a transcript's name holds.
func TranscriptID(path string) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".jsonl"), "Z_")
	return id
}

func readPast(path string) session.Past {
	var t transcript
	for line := range provider.HeadAndTail(path) {
		t.Record(line)
	}
	return session.Past{ID: t.id, Dir: t.dir, Title: provider.Title(t.name)}
}
