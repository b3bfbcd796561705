package claude

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	return q.Search(ctx, foldReply, locate(a.Home, q.Conversation))
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	kind := r.Get("type").Str
	content := r.Get("message.content")
	switch {
	case r.Get("isSidechain").Bool():
	case kind == "user" && r.Get("origin.kind").Str == "human":
		x.Prompt(content.Raw)
	case kind == "user" && strings.HasPrefix(content.Get("0.text").Str, interruptNote),
		r.Get("isApiErrorMessage").Bool(), r.Get("isAbortedMidStream").Bool():
		x.Discard()
	case kind == "assistant" && r.Get("message.model").Str != syntheticModel:
		for _, block := range content.ForEach {
			if block.Get("type").Str == "tool_use" {
				x.Discard()
			}
			x.Say(r.Get("message.id").Str, block.Get("text").Str)
		}
	}
}
