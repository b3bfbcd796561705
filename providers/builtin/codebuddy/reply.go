package codebuddy

import (
	"context"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	projects := filepath.Join(a.Home, "projects")
	folders, _ := os.ReadDir(projects) // no folder, no transcript
	var paths []string
	for _, folder := range folders {
		paths = append(paths, filepath.Join(projects, folder.Name(), filepath.Base(q.Conversation)+".jsonl"))
	}
	return q.Search(ctx, foldReply, paths...)
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	kind := r.Get("type").Str
	switch {
	case kind == "message" && r.Get("role").Str == "user":
		x.Prompt(r.Get("content").Raw)
	case kind == "message" && r.Get("status").Str == "completed":
		for _, text := range r.Get("content.#.text").ForEach {
			x.Say(r.Get("id").Str, text.Str)
		}
	case kind == "message", kind == "function_call":
		x.Discard()
	}
}
