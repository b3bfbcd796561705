package pi

import (
	"context"

	"github.com/tidwall/gjson"

	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier]. The mark finds the transcript, even where nothing else says whose it is.
func (*cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	reported, _ := plugin.Read[status](a)
	if reported != nil {
		return q.Search(ctx, FoldReply, proc.HostPath(a.PID, reported.Transcript))
	}
	var paths []string
	for _, f := range listSince(sessionFolder(a), a.Started) {
		paths = append(paths, f.path)
	}
	return q.Search(ctx, FoldReply, paths...)
}

// FoldReply is the [provider.Fold] of pi's records.
func FoldReply(x *provider.Exchange, r gjson.Result) {
	m := r.Get("message")
	switch m.Get("role").Str {
	case "user":
		x.Prompt(m.Get("content").Raw)
	case "assistant":
		for _, text := range m.Get(`content.#(type=="text")#.text`).ForEach {
			x.Say(r.Get("id").Str, text.Str)
		}
		stop := m.Get("stopReason").Str
		if stop == "aborted" || stop == "error" || m.Get(`content.#(type=="toolCall")`).Exists() {
			x.Discard()
		}
	}
}
