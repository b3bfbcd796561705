package copilot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// events folds an events.jsonl, which a conversation shares with its subagents.
type events struct {
	totals
	turn       turn.Log
	pending    pending
	model, cwd string
	context    session.Context
	recorded   time.Time
	firstSpent time.Time
	// lastBeforeRewrite is how far the turns had come when the file was last written anew.
	lastBeforeRewrite time.Time
}

// event is one record. Its strings point into the line, so what is kept is cloned.
type event struct {
	kind     string
	at       time.Time
	data     gjson.Result
	subagent bool
}

func (e *event) text(path string) string { return e.data.Get(path).Str }

func parse(line []byte) (e event) {
	for key, value := range tail.Parse(line).ForEach {
		switch key.Str {
		case "type":
			e.kind = value.Str
		case "timestamp":
			e.at = value.Time()
		case "data":
			e.data = value
		case "agentId":
			e.subagent = value.Str != ""
		}
	}
	return e
}

// families are the first words of the kinds of event that the CLI documents.
var families = []string{
	"abort", "assistant", "external_tool", "hook", "human_response", "mcp", "model", "permission",
	"session", "skill", "subagent", "system", "tool", "tool_search", "user",
}

// Reset implements [tail.Log].
func (l *events) Reset() {
	*l = events{lastBeforeRewrite: provider.Latest(l.lastBeforeRewrite, l.turn.Last())}
}

// Record implements [tail.Log].
func (l *events) Record(line []byte) bool {
	e := parse(line)
	family, _, _ := strings.Cut(e.kind, ".")
	if e.at.IsZero() || !slices.Contains(families, family) {
		return false
	}
	l.recorded = provider.Latest(l.recorded, e.at)
	l.takeFromAnyAgent(&e)
	if !e.subagent {
		l.followMainTurn(&e)
		l.noteMainFacts(&e)
	}
	l.firstSpent = provider.FirstSpent(l.firstSpent, e.at, l.uncounted() || l.logged() != session.Tokens{})
	return true
}

// takeFromAnyAgent takes the events in which a subagent counts as its parent does.
func (l *events) takeFromAnyAgent(e *event) {
	switch e.kind {
	case "tool.execution_start":
		l.turn.Touch(e.at)
		l.pending.calls.add(e.text("toolCallId"), e.text("toolName"), e.at)
	case "tool.execution_complete":
		l.pending.result(e.text("toolCallId"), e.at)
		l.countEdits(e.data)
	case "permission.requested":
		l.turn.Touch(e.at)
		l.pending.request(e.text("requestId"), e.text("permissionRequest.toolCallId"), e.at)
	case "permission.completed":
		l.pending.answer(e.text("requestId"), e.at)
	case "subagent.started":
		l.pending.subagents.add(e.text("toolCallId"), "", e.at)
	case "subagent.completed", "subagent.failed":
		l.pending.subagents.remove(e.text("toolCallId"))
	case "session.usage_record":
		l.perCall = true
		l.countUsage(e.data.Get("usage"), !e.subagent)
	case "assistant.message":
		l.run.replies++
	case "session.shutdown", "session.resume":
		l.endRun(e.data.Get("modelMetrics"))
	case "session.compaction_complete": // it gets no usage record
		l.countUsage(e.data.Get("compactionTokensUsed"), false)
	}
}

// followMainTurn follows the main agent from a prompt to its last answer. The CLI's own "turn" is one call of the model.
func (l *events) followMainTurn(e *event) {
	switch e.kind {
	case "user.message":
		if e.text("delivery") != "steering" {
			l.turn.Begin(turn.Prompt, e.at)
		}
	case "assistant.turn_start":
		l.turn.Work(e.at)
	case "assistant.message":
		if l.turn.Latest().Outcome == 0 && !e.data.Get("toolRequests.0").Exists() {
			l.turn.Reply(e.at)
		}
	case "session.task_complete": // how autopilot ends
		l.turn.Reply(e.at)
	case "assistant.turn_end":
		l.modelStopped(e.at)
	case "abort":
		l.reopenIfJustEnded(e.at)
		l.end(turn.Interrupted, e.at)
	case "session.error":
		l.reopenIfJustEnded(e.at)
		l.turn.Fail(failureOf(e), e.at)
		l.pending.clear()
	case "session.resume": // whatever a killed process left open stays so for ever
		l.turn = turn.Log{}
		l.pending = pending{}
	default:
		l.followAsides(e)
	}
}

// followAsides takes what the person runs between turns.
func (l *events) followAsides(e *event) {
	switch {
	case e.kind == "tool.user_requested":
		l.turn.Begin(turn.Shell, e.at)
	case e.kind == "tool.execution_complete" && e.data.Get("isUserRequested").Bool():
		l.turn.EndAside(turn.Shell, e.at)
	case e.kind == "session.compaction_start" && cmp.Or(e.text("trigger"), "manual") == "manual":
		l.turn.Begin(turn.Compaction, e.at)
	case e.kind == "session.compaction_complete":
		l.turn.EndAside(turn.Compaction, e.at)
	}
}

// modelStopped takes the end of one call of the main agent's model.
func (l *events) modelStopped(at time.Time) {
	if !l.turn.Replied() {
		return
	}
	start := l.turn.Latest().Start
	switch {
	case len(l.pending.subagents) == 0:
		l.end(turn.Finished, at)
	case slices.ContainsFunc(l.pending.subagents, func(s item) bool { return !s.at.Before(start) }):
		l.turn.Work(at)
	}
	// A subagent of an earlier turn may have been killed, and then never says so. The flag tells.
}

// reopenIfJustEnded prepares for an abort or an error, which may follow at once what looked like the turn's end. A later one belongs to no turn.
func (l *events) reopenIfJustEnded(at time.Time) {
	t := l.turn.Latest()
	if t.Outcome == turn.Finished && at.Sub(t.End) < turn.Settle {
		l.turn.Reopen(at)
	}
}

// failureOf returns the reason in a session.error.
func failureOf(e *event) session.Reason {
	switch e.text("errorType") {
	case "authentication":
		return session.ReasonAuth
	case "rate_limit", "quota":
		return session.ReasonLimit
	case "context_limit":
		return session.ReasonContext
	}
	return session.ReasonOfStatus(e.data.Get("statusCode").Int())
}

func (l *events) end(outcome turn.Outcome, at time.Time) {
	l.turn.End(outcome, at)
	l.pending.clear()
}

func (l *events) noteMainFacts(e *event) {
	switch e.kind {
	case "session.start", "session.resume":
		l.model = strings.Clone(e.text("selectedModel"))
		l.cwd = strings.Clone(e.text("context.cwd"))
	case "session.info":
		kind := e.text("infoType")
		switch {
		case kind == "fork" && strings.HasPrefix(e.text("message"), "Forked from"): // all before it is a copy
			l.dropCopied()
		case kind == "rewind":
			l.rewind = rewind{at: e.at, kept: l.logged(), unread: true}
			l.turn.Copied(e.at)
		}
	case "session.model_change":
		l.model = strings.Clone(e.text("newModel"))
	case "assistant.message":
		model := e.text("model")
		if model != "" && model != l.model {
			l.model = strings.Clone(model)
		}
	case "session.compaction_complete":
		left := e.data.Get("postCompactionTokens")
		if left.Exists() {
			l.context.Used = left.Int()
		}
	}
}
