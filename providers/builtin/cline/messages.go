package cline

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

// fold is what a conversation's messages say. No message ends a turn that has finished, or was interrupted.
type fold struct {
	turn            turn.Log
	steps           follow.Steps
	model           string
	edits           follow.Edits
	first, recorded time.Time
	// copied is what was spent on the messages that /fork or /undo took over. The manifest's totals include that.
	copied usage
}

// usage is tokens and their cost. The input includes the cache.
type usage struct {
	session.Tokens
	cost float64
}

func tokensOf(r gjson.Result) session.Tokens {
	return session.Tokens{Input: r.Get("inputTokens").Int(), Cached: r.Get("cacheReadTokens").Int(), Output: r.Get("outputTokens").Int()}
}

func foldMessages(messages, manifest gjson.Result) fold {
	dir := manifest.Get("cwd").Str
	created := manifest.Get("started_at").Time()
	var f fold
	for _, m := range messages.ForEach {
		at := time.UnixMilli(m.Get("ts").Int())
		f.recorded = provider.Latest(f.recorded, at)
		switch {
		case m.Get("ts").Exists() && at.Before(created):
			f.copied.Tokens = f.copied.Add(tokensOf(m.Get("metrics")))
			f.copied.cost += m.Get("metrics.cost").Float()
		case isPrompt(m):
			f.turn.Begin(turn.Prompt, at)
			f.steps = follow.Steps{}
			f.edits.Abandon()
			f.first = provider.FirstSpent(f.first, at, true)
		case isError(m):
			f.turn.Fail(session.ReasonOther, at)
		case m.Get("metadata.displayOnly").Bool():
		case m.Get("role").Str == "assistant":
			f.reply(m, at)
		default:
			f.results(m, at, dir)
		}
	}
	return f
}

func textOf(m gjson.Result) string { return m.Get(`content.#(type=="text").text`).Str }

func callsOf(m gjson.Result) []gjson.Result { return m.Get(`content.#(type=="tool_use")#`).Array() }

// isPrompt tells the person's words from what the CLI adds in their role, such as a reminder or a summary.
func isPrompt(m gjson.Result) bool {
	return m.Get("role").Str == "user" && strings.HasPrefix(textOf(m), "<user_")
}

func isError(m gjson.Result) bool { return m.Get("metadata.displayRole").Str == "error" }

func (f *fold) reply(m gjson.Result, at time.Time) {
	f.model = strings.Clone(m.Get("modelInfo.id").Str)
	calls := callsOf(m)
	if len(calls) == 0 {
		f.turn.Reply(at)
		return
	}
	f.turn.Work(at)
	for _, call := range calls {
		id, tool := call.Get("id").Str, call.Get("name").Str
		f.steps.Call(id, tool)
		switch tool {
		case "ask_question":
			f.steps.Ask(id, tool, session.NeedsInput, at)
		case "editor":
			input := call.Get("input") // with no old text it creates the file, or inserts into it
			added, removed := provider.CountChange(input.Get("old_text").Str, input.Get("new_text").Str)
			f.edits.Plan(id, input.Get("path").Str, added, removed)
		}
	}
}

func (f *fold) results(m gjson.Result, at time.Time, dir string) {
	for _, result := range m.Get(`content.#(type=="tool_result")#`).Array() {
		id := result.Get("tool_use_id").Str
		f.turn.Touch(at)
		f.steps.Answer(id, at)
		f.steps.Result(id)
		f.edits.Result(id, dir, gjson.Get(result.Get("content").String(), "success").Bool())
	}
}

// Reply implements [provider.Replier]. The question itself may be what first shows which conversation is the agent's.
func (cli) Reply(_ context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	for _, log := range follow.Logs(filepath.Join(dataFolder(a), "sessions"), messagesName) {
		file := follow.Document{Path: log.Path}
		if !log.WrittenSince(q.Asked) || !file.Read() {
			continue
		}
		x := provider.Exchange{Mark: q.Mark}
		for _, m := range file.Get("messages").ForEach {
			switch {
			case isPrompt(m):
				x.Prompt(textOf(m))
			case isError(m), len(callsOf(m)) > 0:
				x.Discard()
			case m.Get("role").Str == "assistant":
				x.Say("", textOf(m))
			}
		}
		if x.Found {
			return x.Reply, nil
		}
	}
	return provider.Reply{}, nil
}
