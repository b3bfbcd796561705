package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// History implements [provider.Historian].
func (*gemini) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	dirs := map[string]string{}                // by the project's own folder
	data, _ := tail.ReadFile(registry(a.Home)) // missing is empty
	for dir, slug := range gjson.GetBytes(data, "projects").ForEach {
		dirs[slug.Str] = dir.Str
	}
	short := func(path string) string {
		return strings.TrimSuffix(path[strings.LastIndexByte(path, '-')+1:], ".jsonl")
	}
	read := func(path string) session.Past {
		t, used := readEnds(path)
		if !used {
			return session.Past{}
		}
		return session.Past{ID: t.id, Title: t.title(), Dir: dirs[filepath.Base(filepath.Dir(filepath.Dir(path)))]}
	}
	return provider.Archive{Root: a.Home, Pattern: "tmp/*/chats/session-*.jsonl", ID: short, Read: read}.Search(ctx, q)
}

// readEnds reads both ends of a chat. Each start leaves one, so it may never have been used.
func readEnds(path string) (t transcript, used bool) {
	for line := range provider.HeadAndTail(path) {
		t.Record(line)
		t.id = cmp.Or(t.id, field(line, "$set.sessionId").Str)
	}
	return t, t.turn.Begun() || t.model != ""
}
