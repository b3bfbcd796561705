package codebuddy

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/codebuddy/codebuddyhook"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// log is a transcript's file, and what it has said.
type log struct {
	file tail.File
	transcript
}

func (l *log) read(ctx context.Context) {
	if err := l.file.Read(ctx, &l.transcript); err != nil {
		*l = log{file: tail.File{Path: l.file.Path, Skipped: 1}}
	}
}

// transcript implements [tail.Log].
type transcript struct {
	named, generated, model string
	spent                   provider.Spending
	counted                 []string // the latest messages' ids

	turn turn.Log
	// step is what the open turn is doing, and at the time of its newest record.
	step session.Claim
	at   time.Time
}

func (t *transcript) title() string {
	return provider.Title(provider.Name{Text: t.named, Origin: provider.Named}, provider.Name{Text: t.generated, Origin: provider.Generated})
}

func (t *transcript) Reset() { *t = transcript{} }

func (t *transcript) Record(line []byte) bool {
	r := tail.Parse(line)
	switch r.Get("type").Str {
	case "message":
		t.message(r)
	case "function_call":
		t.work(r, r.Get("name").Str)
	case "function_call_result", "reasoning":
		t.work(r, "")
		if r.Get("providerData.skipRun").Bool() { // the person denied the call
			t.turn.End(turn.Interrupted, t.at)
		}
	case "turn-metrics": // no call will follow the reply
		t.turn.LineUp(0)
	case "custom-title":
		t.named = strings.Clone(r.Get("customTitle").Str)
	case "ai-title":
		t.generated = strings.Clone(r.Get("aiTitle").Str)
	case "topic", "summary", "session-meta", "file-history-snapshot":
	default:
		return false
	}
	return true
}

func (t *transcript) message(r gjson.Result) {
	role := r.Get("role").Str
	status := r.Get("status").Str
	switch {
	case role == "user" && r.Get("providerData.skipRun").Bool(): // the echo of a slash command
	case role == "user":
		t.work(r, "")
		t.turn.Begin(turn.Prompt, t.at)
	case status == "completed":
		t.work(r, "")
		t.turn.End(turn.Finished, t.at)
		t.turn.LineUp(callDelay)
	case status == "incomplete":
		t.work(r, "")
		t.cutShort(r.Get("providerData.error"))
	default: // nothing can be said of a turn whose records are not known
		t.work(r, "")
		t.turn = turn.Log{}
	}
}

// cutShort ends a turn that has not finished. An interrupt is recorded as an error too.
func (t *transcript) cutShort(cause gjson.Result) {
	switch {
	case !cause.Exists(), cause.Get("message").Str == "Interrupted by user":
		t.turn.End(turn.Interrupted, t.at)
	case cause.Get("isNetworkError").Bool():
		t.turn.Fail(session.ReasonNetwork, t.at)
	default:
		t.turn.Fail(session.ReasonOfStatus(cause.Get("status").Int()), t.at)
	}
}

// work takes a record of a turn, which names a tool if it is a call.
func (t *transcript) work(r gjson.Result, tool string) {
	t.at = time.UnixMilli(r.Get("timestamp").Int())
	t.turn.Work(t.at)
	t.step = session.Claim{States: session.ToolOpen, Tool: strings.Clone(tool), At: t.at}
	switch tool {
	case "":
		t.step.States = session.SetOf(session.Running)
	case codebuddyhook.QuestionTool:
		t.step.States = session.SetOf(session.NeedsInput)
	}
	data := r.Get("providerData")
	t.model = cmp.Or(strings.Clone(data.Get("model").Str), t.model)
	id := data.Get("messageId").Str
	tokens := usage(r)
	if tokens != nil && (id == "" || !slices.Contains(t.counted, id)) {
		t.spent.Add(*tokens, t.at)
		t.counted = provider.AppendRecent(t.counted, strings.Clone(id))
	}
}

// usage reads whichever of its shapes a record has. In each, input includes what was cached.
func usage(r gjson.Result) *session.Tokens {
	for _, shape := range []struct{ path, input, cached, output string }{
		{"providerData.rawUsage", "prompt_tokens", "prompt_tokens_details.cached_tokens", "completion_tokens"},
		{"providerData.usage", "inputTokens", "inputTokensDetails.0.cached_tokens", "outputTokens"},
		{"message.usage", "input_tokens", "cache_read_input_tokens", "output_tokens"},
	} {
		u := r.Get(shape.path)
		if u.Get(shape.input).Exists() {
			cached := max(u.Get(shape.cached).Int(), u.Get("prompt_cache_hit_tokens").Int(), u.Get("cache_read_input_tokens").Int())
			return &session.Tokens{Input: u.Get(shape.input).Int(), Cached: cached, Output: u.Get(shape.output).Int()}
		}
	}
	return nil
}
