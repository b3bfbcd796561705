package gemini

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

// transcript is what one chat file says. Removals and rewinds are ignored, since what they drop was paid for.
type transcript struct {
	dir                string // what relative paths start from
	id, summary, model string
	recorded           time.Time
	// subagent is set in a subagent's chat, whose summary is the start of its answer.
	subagent bool

	turn turn
	// shelved is the turn from before a compression, which writes the history out again as if it were new.
	shelved turn

	tokens  *session.Tokens
	replies []reply // the latest in tokens
	context *session.Context
	edits   provider.Edits
	counted []string // the latest calls in edits and shells
	shells  []int    // pids of the commands sent to the background
}

// turn is the latest turn.
type turn struct {
	start, end time.Time
	outcome    session.State // Running until it ends, Unknown if there was none
	tool       string        // of the first call without a result
	// step is when that call was made or, with none open, when the last one returned.
	step time.Time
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
		t.summary = cmp.Or(field(line, "$set.summary").Str, t.summary)
		if field(line, "$set.sessionId").Exists() {
			t.shelved = t.turn
		}
		return true
	case "$patch", "$rewindTo":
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
	return t.fold(line, at)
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
		t.finish(session.Error, at)
	case "info":
		if saysCancelled(field(line, "content").Str) {
			t.finish(session.Idle, at)
		}
	case "warning":
	default:
		return false
	}
	return true
}

// finish ends an open turn. At rest, errors come from slash commands and side requests.
func (t *transcript) finish(outcome session.State, at time.Time) {
	if t.turn.outcome == session.Running {
		t.turn = turn{start: t.turn.start, end: at, outcome: outcome}
		t.shelved = t.turn
	}
}

func saysCancelled(info string) bool { return strings.HasPrefix(info, "Request cancelled") }

// aside reports whether a message of the user's is one that starts no turn.
func aside(text string) bool {
	return strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "I ran the following shell command:")
}

func (t *transcript) user(line []byte, at time.Time) {
	if field(line, "content.0.functionResponse.name").Exists() {
		if t.turn.outcome == session.Running {
			t.turn.tool, t.turn.step = "", at
		}
		return
	}
	if !aside(field(line, "content.0.text").Str) {
		t.turn = turn{start: at, step: at, outcome: session.Running}
	}
}

// message is what is read of a reply. Its strings point into the record.
type message struct {
	id, model     string
	spoken        bool
	tokens, calls gjson.Result
}

func parseMessage(line []byte) (m message) {
	for key, value := range tail.Parse(line).ForEach {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "model":
			m.model = value.Str
		case "content":
			m.spoken = strings.TrimSpace(value.Str) != ""
		case "tokens":
			m.tokens = value
		case "toolCalls":
			m.calls = value
		}
	}
	return m
}

func (t *transcript) reply(m message, at time.Time) {
	if m.model == "" { // history, written out again
		t.turn = t.shelved
		return
	}
	t.model = strings.Clone(m.model)
	t.count(m.id, m.tokens)
	calls := m.calls.Array()
	for _, call := range calls {
		t.result(call)
	}
	switch {
	case at.Before(session.Rewound(t.turn.start, time.Now())) || t.turn.outcome == session.Idle || t.turn.outcome == session.Error:
		// It is a late copy, from a turn that is over.
	case len(calls) > 0:
		t.turn = turn{start: t.turn.start, step: t.recorded, outcome: session.Running}
		t.turn.follow(calls, at)
	case m.spoken:
		t.turn = turn{start: t.turn.start, step: at, end: at, outcome: session.Done}
	}
	t.shelved = t.turn
}

// follow notes the first call that has no result. Gemini asks about one at a time, in order.
func (t *turn) follow(calls []gjson.Result, at time.Time) {
	for _, call := range calls {
		t.step = provider.Latest(t.step, call.Get("timestamp").Time())
		switch call.Get("status").Str {
		case "success", "error", "cancelled":
		default:
			t.tool, t.step = strings.Clone(call.Get("name").Str), at
			return
		}
	}
}
