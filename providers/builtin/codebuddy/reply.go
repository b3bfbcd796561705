package codebuddy

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	path := follow.Find(filepath.Join(a.Home, "projects"), q.Conversation+".jsonl")
	if path == "" {
		return provider.Reply{}, nil
	}
	return q.Search(ctx, foldReply, path)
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
