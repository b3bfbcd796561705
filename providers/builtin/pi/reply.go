package pi

import (
	"context"

	"github.com/tidwall/gjson"

	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier]. The mark finds the transcript, even where nothing else says whose it is.
func (*cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	if said, _ := plugin.Read[status](a); said != nil {
		return q.Search(ctx, foldReply, said.Transcript)
	}
	var paths []string
	for _, f := range listSince(sessionFolder(a), a.Started) {
		paths = append(paths, f.path)
	}
	return q.Search(ctx, foldReply, paths...)
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	switch m := r.Get("message"); m.Get("role").Str {
	case "user":
		x.Prompt(m.Get("content").Raw)
	case "assistant":
		for _, text := range m.Get(`content.#(type=="text")#.text`).ForEach {
			x.Say(r.Get("id").Str, text.Str)
		}
		if stop := m.Get("stopReason").Str; stop == "aborted" || stop == "error" || m.Get(`content.#(type=="toolCall")`).Exists() {
			x.Void()
		}
	}
}
