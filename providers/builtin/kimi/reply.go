package kimi

import (
	"context"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier]. The question itself may be what first shows which conversation is the agent's.
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	var paths []string
	for _, log := range logsIn(findWorkspace(a)) {
		paths = append(paths, log.Path)
	}
	return q.Search(ctx, foldReply, paths...)
}

func foldReply(x *provider.Exchange, r gjson.Result) {
	event := r.Get("event")
	switch r.Get("type").Str {
	case "turn.prompt":
		if r.Get("origin.kind").Str == "user" {
			x.Prompt(r.Get("input.#.text").Raw)
		}
	case "context.append_loop_event":
		x.Say(event.Get("stepUuid").Str, event.Get("part.text").Str)
		if event.Get("type").Str == "tool.call" {
			x.Discard()
		}
	case "turn.ended":
		if r.Get("reason").Str != "completed" {
			x.Discard()
		}
	}
}
