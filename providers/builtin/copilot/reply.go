package copilot

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	return q.Search(ctx, foldReply, newConversation(a.Home, filepath.Base(q.Conversation), q.Asked).file.Path)
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	if r.Get("agentId").Str != "" { // a subagent's
		return
	}
	data := r.Get("data")
	switch r.Get("type").Str {
	case "user.message":
		// What the CLI adds itself, such as a skill or a notice, names its source.
		source := data.Get("source").Str
		if source == "" || source == "user" {
			x.Prompt(data.Get("content").Str)
		}
	case "assistant.message":
		x.Say("", data.Get("content").Str)
		if data.Get("toolRequests.0").Exists() {
			x.Discard()
		}
	case "session.task_complete": // how autopilot ends
		x.Say("", data.Get("summary").Str)
	case "abort", "session.error":
		x.Discard()
	}
}
