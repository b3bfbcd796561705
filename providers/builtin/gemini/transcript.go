package gemini

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/gemini/geminihook"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// transcript is what one chat file says. Removals and rewinds are ignored, since what they drop was paid for.
type transcript struct {
	dir                string // what relative paths start from
	id, summary, model string
	recorded           time.Time
	firstSpent         time.Time
	// subagent is set in a subagent's chat, whose summary is the start of its answer.
	subagent bool

	progress
	// saved is the progress from before a compression, which writes the history out again as if it were new.
	saved progress
	// rewriting is set from the first reply of that history until the next operation.
	rewriting bool

	tokens  *session.Tokens
	replies []reply // the latest in tokens
	context *session.Context
	edits   provider.Edits
	counted []string // the latest calls in edits and shells
	shells  []int    // pids of the commands sent to the background
}

// progress is how far the chat's turns have come.
type progress struct {
	turn turn.Log
	tool string // of the first call without a result
	// stepped is when that call was made or, with none open, when the last one returned.
	stepped time.Time
}

// reply is a message of the model, which is written again whenever its calls progress.
type reply struct {
	id     string
	tokens session.Tokens
}

func field(line []byte, path string) gjson.Result { return gjson.GetBytes(line, path) }

func (t *transcript) title() string {
	name := provider.Name{Text: t.summary}
	if !t.subagent {
		name.Origin = provider.Generated
	}
	return provider.Title(name)
}

// Reset implements [tail.Log].
func (t *transcript) Reset() { *t = transcript{dir: t.dir} }

// Record implements [tail.Log].
func (t *transcript) Record(line []byte) bool {
	switch operation(line) {
	case "$set":
		t.rewriting = false
		t.summary = cmp.Or(field(line, "$set.summary").Str, t.summary)
		if field(line, "$set.sessionId").Exists() {
			t.saved = t.progress
		}
		return true
	case "$patch", "$rewindTo":
		if t.rewriting { // the history may have ended with a prompt that got no reply
			t.progress = t.saved
			t.rewriting = false
		}
		return true
	}
	at, err := time.Parse(time.RFC3339Nano, field(line, "timestamp").Str)
	if err != nil {
		id := field(line, "sessionId").Str
		t.id = cmp.Or(t.id, id)
		t.subagent = t.subagent || field(line, "kind").Str == "subagent"
		return id != ""
	}
	t.recorded = provider.Latest(t.recorded, at)
	known := t.fold(line, at)
	t.firstSpent = provider.FirstSpent(t.firstSpent, at, t.tokens != nil)
	return known
}

// operation returns the first key of a record that is no message, without searching a long one.
func operation(line []byte) string {
	head, ok := strings.CutPrefix(string(line[:min(len(line), 16)]), `{"$`)
	if !ok {
		return ""
	}
	name, _, _ := strings.Cut(head, `"`)
	return "$" + name
}

func (t *transcript) fold(line []byte, at time.Time) bool {
	switch field(line, "type").Str {
	case "user":
		t.user(line, at)
	case "gemini":
		t.reply(parseMessage(line), at)
	case "error":
		t.fail(failureOf(field(line, "content").Str), at)
	case "info":
		if saysCancelled(field(line, "content").Str) {
			t.interrupt(at)
		}
	case "warning":
	default:
		return false
	}
	return true
}

// fail ends an open turn. At rest, errors come from slash commands and side requests.
func (t *transcript) fail(reason session.Reason, at time.Time) {
	if t.turn.Open() {
		t.turn.Fail(reason, at)
		t.tool = ""
		t.saved = t.progress
	}
}

func (t *transcript) interrupt(at time.Time) {
	if t.turn.Open() {
		t.turn.End(turn.Interrupted, at)
		t.tool = ""
		t.saved = t.progress
	}
}

// failureOf returns the reason in an error's record, which has the response's body if there was one.
func failureOf(content string) session.Reason {
	body := strings.TrimPrefix(content, "[API Error: ")
	if !strings.HasPrefix(body, "{") {
		return session.ReasonOther
	}
	failure := gjson.Get(body, "error")
	if failure.Get(`details.#(reason=="API_KEY_INVALID")`).Exists() { // its status is that of any bad request
		return session.ReasonAuth
	}
	return session.ReasonOfStatus(failure.Get("code").Int())
}

func saysCancelled(info string) bool { return strings.HasPrefix(info, "Request cancelled") }

// startsNoTurn reports whether a message in the user's name is only the CLI's note of the context, or of a shell command.
func startsNoTurn(text string) bool {
	return strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "I ran the following shell command:")
}

func (t *transcript) user(line []byte, at time.Time) {
	if field(line, "content.0.functionResponse.name").Exists() {
		if t.turn.Open() {
			t.turn.Work(at)
			t.tool = ""
			t.stepped = at
		}
		return
	}
	if !startsNoTurn(field(line, "content.0.text").Str) {
		t.turn.Begin(turn.Prompt, at)
		t.tool = ""
		t.stepped = at
	}
}

// chatMessage is what is read of a reply. Its strings point into the record.
type chatMessage struct {
	id, model     string
	hasText       bool
	tokens, calls gjson.Result
}

func parseMessage(line []byte) (m chatMessage) {
	for key, value := range tail.Parse(line).ForEach {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "model":
			m.model = value.Str
		case "content":
			m.hasText = strings.TrimSpace(value.Str) != ""
		case "tokens":
			m.tokens = value
		case "toolCalls":
			m.calls = value
		}
	}
	return m
}

func (t *transcript) reply(m chatMessage, at time.Time) {
	t.rewriting = m.model == ""
	if t.rewriting {
		t.progress = t.saved
		return
	}
	t.model = strings.Clone(m.model)
	t.count(m.id, m.tokens)
	calls := m.calls.Array()
	for _, call := range calls {
		t.result(call)
	}
	latest := t.turn.Latest()
	ofEarlierTurn := at.Before(session.Rewound(latest.Start, time.Now()))
	cutShort := latest.Outcome == turn.Interrupted || latest.Outcome == turn.Failed
	switch {
	case ofEarlierTurn, cutShort: // it is a late copy, from a turn that is over
	case len(calls) > 0:
		t.resume(t.recorded)
		t.follow(calls, at)
	case m.hasText: // no record ends a turn, and the same message may yet be written again with a call
		t.resume(at)
		t.turn.End(turn.Finished, at)
	}
	t.saved = t.progress
}

// resume notes that the model has more to say, although its last message may have seemed to end the turn.
func (p *progress) resume(at time.Time) {
	p.turn.Reopen(at)
	p.turn.Work(at)
	p.tool = ""
	p.stepped = at
}

// follow notes the first call that has no result. Gemini asks about one at a time, in order.
func (p *progress) follow(calls []gjson.Result, at time.Time) {
	for _, call := range calls {
		p.stepped = provider.Latest(p.stepped, call.Get("timestamp").Time())
		switch call.Get("status").Str {
		case "success", "error", "cancelled":
		default:
			p.tool = strings.Clone(call.Get("name").Str)
			p.stepped = at
			return
		}
	}
}

// step says what an open turn is doing.
func (p *progress) step() session.Claim {
	c := session.Claim{States: session.ToolOpen, Tool: p.tool, At: p.stepped, Why: "tool call without a result"}
	switch p.tool {
	case "":
		c.States = session.SetOf(session.Running)
		c.Why = ""
	case geminihook.QuestionTool:
		c.States = session.SetOf(session.NeedsInput)
	}
	return c
}
