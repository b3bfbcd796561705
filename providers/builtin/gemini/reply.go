package gemini

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier]. The mark finds the chat, even where nothing else says whose it is.
func (*gemini) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	var paths []string
	p := findProject(a.Home, a.Dir)
	if p != "" {
		for _, c := range p.list(q.Asked) {
			paths = append(paths, c.path)
		}
	}
	return q.Search(ctx, replyFold(), paths...)
}

// replyFold passes over a message that is older than the question: one is written again as its calls progress.
func replyFold() provider.Fold {
	var asked time.Time
	return func(x *provider.Exchange, r gjson.Result) {
		at := r.Get("timestamp").Time()
		content := r.Get("content")
		kind := r.Get("type").Str
		switch {
		case at.Before(asked):
		case kind == "user" && !content.Get("0.functionResponse").Exists() && !startsNoTurn(content.Get("0.text").Str):
			x.Prompt(content.Raw)
			if asked.IsZero() && x.Found {
				asked = at
			}
		case kind == "error", kind == "info" && saysCancelled(content.Str), r.Get("toolCalls.0").Exists():
			x.Discard()
		case kind == "gemini" && r.Get("model").Str != "": // with no model, it is history written out again
			x.Say("", content.Str)
		}
	}
}
