package codex

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (*codex) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	return q.Search(ctx, foldReply, home(a.Home).rollout(q.Conversation))
}

// foldReply heeds no other prompt, since Codex writes its own notes as the user's, and marks the end of each turn.
func foldReply(x *provider.Exchange, r gjson.Result) {
	payload := r.Get("payload")
	switch payload.Get("type").Str {
	case "message":
		content := payload.Get("content").Raw
		if payload.Get("role").Str == "user" && strings.Contains(content, x.Mark) {
			x.Prompt(content)
		}
	case "task_complete":
		if payload.Get("error").Type == gjson.Null {
			x.Say("", payload.Get("last_agent_message").Str)
		}
		x.End()
	case "turn_aborted", "task_started":
		x.End()
	}
}
