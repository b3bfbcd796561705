package kimi

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// wire folds one agent's wire.jsonl.
type wire struct {
	// dir is the folder that the agent works in.
	dir   string
	turn  turn.Log
	steps follow.Steps
	// model is the one last asked, and mode the permission mode that a resume restores.
	model, mode          string
	tokens               *session.Tokens
	edits                follow.Edits
	firstSpent, recorded time.Time
}

// Reset implements [tail.Log].
func (l *wire) Reset() { *l = wire{dir: l.dir} }

// Record implements [tail.Log].
func (l *wire) Record(line []byte) bool {
	r := tail.Parse(line)
	kind := r.Get("type").Str
	at := time.UnixMilli(r.Get("time").Int())
	l.recorded = provider.Latest(l.recorded, at)
	switch kind {
	case "context.append_loop_event":
		l.loopEvent(r.Get("event"), at)
	case "llm.request":
		l.model = strings.Clone(r.Get("model").Str)
	case "usage.record":
		l.countUsage(r.Get("usage"), at)
	case "permission.set_mode":
		l.mode = strings.Clone(r.Get("mode").Str)
	case "forked": // all before it is the original's
		*l = wire{dir: l.dir, model: l.model, mode: l.mode, recorded: at}
		l.turn.Copied(at)
	default:
		l.turnEvent(kind, r, at)
	}
	return kind != ""
}

func (l *wire) turnEvent(kind string, r gjson.Result, at time.Time) {
	switch kind {
	case "turn.prompt":
		l.turn.Begin(turn.Prompt, at)
		l.steps = follow.Steps{}
		l.edits.Abandon()
	case "turn.step.retrying":
		l.turn.Retry(at)
	case "turn.ended":
		l.end(r, at)
	case "interaction.request":
		l.ask(r, at)
	case "interaction.resolved":
		l.steps.Answer(r.Get("id").Str, at)
	case "full_compaction.begin":
		l.turn.Begin(turn.Compaction, at)
	case "full_compaction.complete", "full_compaction.cancel":
		l.turn.EndAside(turn.Compaction, at)
	case "context.append_message":
		l.shellCommand(r.Get("message.origin"), at)
	}
}

func (l *wire) ask(r gjson.Result, at time.Time) {
	switch r.Get("kind").Str {
	case "approval":
		l.steps.Ask(r.Get("id").Str, r.Get("request.toolName").Str, session.NeedsApproval, at)
	case "question":
		l.steps.Ask(r.Get("id").Str, "AskUserQuestion", session.NeedsInput, at)
	}
}

func (l *wire) shellCommand(origin gjson.Result, at time.Time) {
	switch {
	case origin.Get("kind").Str != "shell_command":
	case origin.Get("phase").Str == "input":
		l.turn.Begin(turn.Shell, at)
	default:
		l.turn.EndAside(turn.Shell, at)
	}
}

// reasons has those of the CLI's error codes.
var reasons = map[string]session.Reason{
	"auth.login_required":       session.ReasonAuth,
	"provider.auth_error":       session.ReasonAuth,
	"provider.rate_limit":       session.ReasonLimit,
	"provider.overloaded":       session.ReasonOverloaded,
	"provider.connection_error": session.ReasonNetwork,
	"context.overflow":          session.ReasonContext,
}

func (l *wire) end(r gjson.Result, at time.Time) {
	l.steps = follow.Steps{}
	switch r.Get("reason").Str {
	case "completed":
		l.turn.End(turn.Finished, at)
	case "cancelled":
		l.turn.End(turn.Interrupted, at)
	default:
		reason, known := reasons[r.Get("error.code").Str]
		if !known {
			reason = session.ReasonOfStatus(r.Get("error.details.statusCode").Int())
		}
		l.turn.Fail(reason, at)
	}
}

func (l *wire) loopEvent(e gjson.Result, at time.Time) {
	id := e.Get("toolCallId").Str
	switch e.Get("type").Str {
	case "tool.call":
		l.turn.Touch(at)
		l.steps.Call(id, e.Get("name").Str)
		l.planEdit(id, e.Get("name").Str, e.Get("args"))
	case "tool.result":
		l.steps.Result(id)
		l.edits.Result(id, l.dir, !e.Get("result.isError").Bool())
	}
}

func (l *wire) planEdit(id, tool string, args gjson.Result) {
	added, removed := provider.Unknown, provider.Unknown
	switch tool {
	case "Write":
		added = provider.CountLines(args.Get("content").Str)
		if args.Get("mode").Str == "append" {
			removed = 0
		}
	case "Edit":
		if !args.Get("replace_all").Bool() {
			added, removed = provider.CountChange(args.Get("old_string").Str, args.Get("new_string").Str)
		}
	default:
		return
	}
	l.edits.Plan(id, args.Get("path").Str, added, removed)
}

// countUsage takes the end of a request that the model has answered.
func (l *wire) countUsage(usage gjson.Result, at time.Time) {
	if l.turn.Open() && l.turn.Latest().Kind == turn.Prompt {
		l.turn.Work(at)
	}
	cached := usage.Get("inputCacheRead").Int()
	input := usage.Get("inputOther").Int() + usage.Get("inputCacheCreation").Int() + cached
	if input > 0 {
		l.tokens = provider.Sum(l.tokens, &session.Tokens{Input: input, Cached: cached, Output: usage.Get("output").Int()})
		l.firstSpent = provider.FirstSpent(l.firstSpent, at, true)
	}
}
