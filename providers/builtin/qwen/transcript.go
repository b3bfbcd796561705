package qwen

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// transcript is what one conversation's records say.
type transcript struct {
	id, dir, model string
	recorded       time.Time

	name string
	// automatic is set if Qwen Code made the name, and forked if the conversation began as a copy.
	automatic, forked bool
	// firstPrompt is the start of that, from which a fork gets its name.
	firstPrompt string

	// prompted is when the latest prompt was recorded, and promptedBefore the one before it.
	prompted, promptedBefore time.Time

	turn  turn.Log
	calls []call // those with no result yet
	// responded is set from a request's end until its reply is recorded. A reply without that was cut short.
	responded bool
	// failing is set while the latest request has failed, for the reason in failure, and may be tried again.
	failing bool
	failure session.Reason
	// subagents has the start of each that works in the background, by the id of its call.
	subagents map[string]time.Time

	spent   provider.Spending
	context int64
	edits   provider.Edits
}

type call struct{ id, tool string }

// Reset implements [tail.Log].
func (t *transcript) Reset() { *t = transcript{} }

// Record implements [tail.Log].
func (t *transcript) Record(line []byte) bool {
	r := tail.Parse(line)
	if t.id == "" {
		t.id = tail.Keep(r, "sessionId")
		t.dir = tail.Keep(r, "cwd")
	}
	kind := r.Get("type").Str
	if kind == "user" && t.firstPrompt == "" {
		t.firstPrompt = provider.PromptStart(r.Get("message.parts.#(text).text").Str)
	}
	if r.Get("forkedFrom").Exists() { // a copy, whose tokens are another conversation's
		t.forked = true
		return true
	}
	at := r.Get("timestamp").Time()
	t.recorded = provider.Latest(t.recorded, at)
	switch kind {
	case "user":
		t.prompt(r, at)
	case "assistant":
		t.reply(r, at)
	case "tool_result":
		t.result(r, at)
	case "system":
		t.system(r.Get("subtype").Str, r.Get("systemPayload"), at)
	default:
		return false
	}
	return true
}

func (t *transcript) prompt(r gjson.Result, at time.Time) {
	t.failing = false
	t.responded = false
	if r.Get("subtype").Str == "" {
		t.calls = nil
		t.promptedBefore = t.prompted
		t.prompted = at
		t.turn.Begin(turn.Prompt, at)
		return
	}
	for _, part := range r.Get("message.parts.#.text").ForEach {
		maps.DeleteFunc(t.subagents, func(id string, _ time.Time) bool { return strings.Contains(part.Str, "<tool-use-id>"+id+"<") })
	}
	t.turn.Work(at)
}

func (t *transcript) reply(r gjson.Result, at time.Time) {
	whole := t.responded || r.Get("usageMetadata").Exists()
	t.responded = false
	t.failing = false
	t.model = cmp.Or(tail.Keep(r, "model"), t.model)
	t.context = cmp.Or(r.Get("usageMetadata.totalTokenCount").Int(), t.context)
	t.turn.Work(at)
	t.calls = nil
	for _, c := range r.Get("message.parts.#.functionCall").ForEach {
		t.calls = append(t.calls, call{id: tail.Keep(c, "id"), tool: tail.Keep(c, "name")})
	}
	switch {
	case !whole:
		t.turn.End(turn.Interrupted, at)
	case len(t.calls) == 0:
		t.turn.End(turn.Finished, at)
	}
}

func (t *transcript) result(r gjson.Result, at time.Time) {
	id := tail.Keep(r, "toolCallResult.callId")
	t.calls = slices.DeleteFunc(t.calls, func(c call) bool { return c.id == id })
	t.turn.Touch(at)
	shown := r.Get("toolCallResult.resultDisplay")
	if shown.Get("type").Str == "task_execution" && shown.Get("status").Str == "background" {
		if t.subagents == nil {
			t.subagents = map[string]time.Time{}
		}
		t.subagents[id] = at
	}
	if r.Get("toolCallResult.status").Str == "cancelled" && len(t.calls) == 0 {
		t.turn.End(turn.Interrupted, at)
	}
}

func (t *transcript) system(subtype string, payload gjson.Result, at time.Time) {
	switch subtype {
	case "custom_title":
		t.name = tail.Keep(payload, "customTitle")
		t.automatic = payload.Get("titleSource").Str == "auto"
	case "rewind":
		t.turn.Copied(at)
		t.calls = nil
	case "chat_compression":
		t.context = 0
	case "ui_telemetry":
		t.event(payload.Get("uiEvent"), at)
	}
}

// event takes a request or a tool call, of a subagent or a compaction too.
func (t *transcript) event(e gjson.Result, at time.Time) {
	own := strings.Contains(e.Get("prompt_id").Str, "########")
	switch e.Get(`event\.name`).Str {
	case "qwen-code.api_response":
		t.responded = t.responded || own
		used := session.Tokens{
			Input: e.Get("input_token_count").Int(), Cached: e.Get("cached_content_token_count").Int(), Output: e.Get("output_token_count").Int(),
		}
		if total := e.Get("total_token_count").Int(); total > used.Input { // only some APIs count thoughts as output
			used.Output = total - used.Input
		}
		t.spent.Add(used, at)
	case "qwen-code.api_error":
		if own {
			t.fail(e, at)
		}
	case "qwen-code.tool_call":
		lines := e.Get("metadata")
		path := tail.Keep(e, "function_args.file_path")
		if e.Get("success").Bool() && path != "" && lines.Get("model_added_lines").Exists() {
			t.edits.Add(t.dir, path, int(lines.Get("model_added_lines").Int()), int(lines.Get("model_removed_lines").Int()))
		}
	}
}

// fail takes a failed request. Nothing tells its last attempt from the others, but a client's error has only one.
func (t *transcript) fail(e gjson.Result, at time.Time) {
	status := e.Get("status_code").Int()
	if status >= http.StatusBadRequest && status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
		t.turn.Fail(session.ReasonOfStatus(status), at)
		return
	}
	t.failing = true
	t.failure = session.ReasonOfStatus(status)
	if strings.HasPrefix(e.Get("error_type").Str, "APIConnection") {
		t.failure = session.ReasonNetwork
	}
	t.turn.Retry(at)
}

// awaitsSubagent reports whether the model has finished, and will go on when a subagent of this process has.
func (t *transcript) awaitsSubagent(opened time.Time) bool {
	return t.turn.Latest().Outcome == turn.Finished && slices.ContainsFunc(slices.Collect(maps.Values(t.subagents)), opened.Before)
}

// step says what an open turn is doing.
func (t *transcript) step() session.Claim {
	if len(t.calls) == 0 {
		return session.Claim{}
	}
	if t.calls[0].tool == "ask_user_question" {
		return session.Claim{States: session.SetOf(session.NeedsInput), Tool: t.calls[0].tool, At: t.turn.Last(), Why: "question open"}
	}
	return session.Claim{States: session.SetOf(session.Running, session.NeedsApproval), Tool: t.calls[0].tool, Why: "tool open"}
}

// copyNumber is what a fork adds to its name.
var copyNumber = lazy.Regexp(`(\(\d+\))+$`)

// title returns the name, if its origin is proved. A fork that is given none is named after the first prompt.
func (t *transcript) title() string {
	if t.automatic && t.forked {
		return ""
	}
	check := provider.NameCheck{Text: copyNumber().ReplaceAllString(t.name, "")}
	check.Compare(t.firstPrompt)
	return provider.Title(provider.Name{Text: t.name, Origin: check.Name(true).Origin})
}

func (t *transcript) facts() session.Facts {
	f := session.Facts{
		Title: t.title(), Model: t.model, Tokens: t.spent.Tokens, Changes: t.edits.Changes(),
		Recorded: t.recorded, Conversation: t.id, Basis: session.Basis{Since: t.spent.First},
	}
	if t.context > 0 {
		f.Context = &session.Context{Used: t.context}
	}
	return f
}
