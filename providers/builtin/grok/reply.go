package grok

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	dir := follow.Find(filepath.Join(a.Home, "sessions"), q.Conversation)
	if dir == "" {
		return provider.Reply{}, nil
	}
	return q.Search(ctx, foldReply, filepath.Join(dir, updatesName))
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	update := r.Get("params.update")
	switch update.Get("sessionUpdate").Str {
	case "user_message_chunk":
		if !update.Get("_meta.hideFromScrollback").Bool() { // that is the CLI's own, as when a subagent has ended
			x.Prompt(update.Get("content.text").Str)
		}
	case "agent_message_chunk":
		x.Say(r.Get("params._meta.streamStartMs").String(), update.Get("content.text").Str)
	case "tool_call":
		x.Discard()
	case "turn_completed":
		if update.Get("stop_reason").Str != "end_turn" {
			x.Discard()
		}
	}
}
