package grok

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

// events folds an events.jsonl, which is written at once and holds no text. It tells of no shell command or compaction.
type events struct {
	turn  turn.Log
	steps follow.Steps
	model string
	// answeredAt is when the model last began to answer.
	answeredAt, recorded time.Time
}

// Reset implements [tail.Log].
func (l *events) Reset() { *l = events{} }

// Record implements [tail.Log].
func (l *events) Record(line []byte) bool {
	r := tail.Parse(line)
	at := r.Get("ts").Time()
	if at.IsZero() {
		return false
	}
	l.recorded = at
	tool := r.Get("tool_name").Str // a call has no id until it ends
	switch r.Get("type").Str {
	case "turn_started":
		l.turn.Begin(turn.Prompt, at)
		l.steps = follow.Steps{}
		l.model = strings.Clone(r.Get("model_id").Str)
	case "first_token":
		l.answeredAt = at
	case "tool_started":
		l.answeredAt = at
		l.steps.Call(tool, tool)
	case "permission_requested":
		l.steps.Ask("may "+tool, tool, session.NeedsApproval, at)
	case "permission_resolved":
		l.steps.Answer("may "+tool, at)
		l.resolved(tool, r.Get("decision").Str == "allow", at)
	case "tool_completed":
		l.steps.Answer(tool, at)
		l.steps.Result(tool)
	case "turn_ended":
		l.end(r.Get("outcome").Str, at)
	}
	return true
}

func (l *events) resolved(tool string, allowed bool, at time.Time) {
	switch {
	case !allowed:
		l.steps.Result(tool)
	case tool == "ask_user_question":
		l.steps.Ask(tool, tool, session.NeedsInput, at)
	case tool == "exit_plan_mode":
		l.steps.Ask(tool, tool, session.NeedsApproval, at)
	}
}

func (l *events) end(outcome string, at time.Time) {
	switch outcome {
	case "completed":
		l.turn.End(turn.Finished, at)
	case "error":
		l.turn.End(turn.Failed, at)
	default:
		l.turn.End(turn.Interrupted, at)
	}
}

const updatesName = "updates.jsonl"

type subagentState int

const (
	spawned subagentState = iota
	finished
)

// updates folds an updates.jsonl, which has all that the terminal shows.
type updates struct {
	// forked is when the conversation was copied from another, whose records come first.
	forked time.Time
	// isSubagent is set for a conversation whose own subagents are not followed, so that none can lead back to it.
	isSubagent bool

	model     string
	prompts   int
	spent     provider.Spending
	edits     provider.Edits
	subagents map[string]subagentState
	// failure is why a request failed at failedAt.
	failure                       session.Reason
	failedAt, retriedAt, recorded time.Time
}

// Reset implements [tail.Log].
func (l *updates) Reset() { *l = updates{forked: l.forked, isSubagent: l.isSubagent} }

// Record implements [tail.Log].
func (l *updates) Record(line []byte) bool {
	params := tail.Parse(line).Get("params")
	update := params.Get("update")
	kind := update.Get("sessionUpdate").Str
	if kind == "user_message_chunk" {
		l.prompts++
		l.model = strings.Clone(update.Get("_meta.modelId").Str)
	}
	at := time.UnixMilli(params.Get("_meta.agentTimestampMs").Int())
	if at.Before(l.forked) {
		return true
	}
	l.recorded = provider.Latest(l.recorded, at)
	switch kind {
	case "tool_call_update":
		l.countEdits(update)
	case "turn_completed":
		l.spent.Add(tokensOf(update.Get("usage")), at)
	case "retry_state":
		l.requestFailed(update, at)
	case "subagent_spawned":
		l.setSubagent(update, spawned)
	case "subagent_finished":
		l.setSubagent(update, finished)
	}
	return kind != ""
}

func (l *updates) setSubagent(update gjson.Result, state subagentState) {
	if l.isSubagent {
		return
	}
	if l.subagents == nil {
		l.subagents = map[string]subagentState{}
	}
	l.subagents[strings.Clone(update.Get("child_session_id").Str)] = state
}

func (l *updates) countEdits(update gjson.Result) {
	if update.Get("status").Str != "completed" {
		return
	}
	for _, diff := range update.Get(`content.#(type=="diff")#`).Array() {
		added, removed := provider.CountChange(diff.Get("oldText").Str, diff.Get("newText").Str)
		places := max(1, int(diff.Get("_meta.details.#").Int()))
		l.edits.Add("", strings.Clone(diff.Get("path").Str), places*added, places*removed)
	}
}

// reasons has those of the CLI's error types.
var reasons = map[string]session.Reason{
	"auth":           session.ReasonAuth,
	"rate_limited":   session.ReasonLimit,
	"http":           session.ReasonNetwork,
	"context_length": session.ReasonContext,
}

func (l *updates) requestFailed(update gjson.Result, at time.Time) {
	if update.Get("type").Str == "retrying" {
		l.retriedAt = at
		return
	}
	l.failedAt = at
	l.failure = reasons[update.Get("error_type").Str]
	if update.Get("is_rate_limited").Bool() {
		l.failure = session.ReasonLimit
	}
}
