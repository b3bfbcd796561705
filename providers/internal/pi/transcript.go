package pi

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

// settling is how long a turn's last record may still be followed by a retry or a queued prompt.
const settling = 300 * time.Millisecond

// transcript is what one conversation's records say.
type transcript struct {
	id, dir, model string
	name           provider.Name
	recorded       time.Time

	// state is Unknown before the first turn.
	state      session.State
	start, end time.Time
	last       string // the id of the newest reply
	calls      []call // those with no result yet

	tokens  *session.Tokens
	cost    float64
	context int64
	edits   provider.Edits
}

type call struct {
	id, tool, path string
	lines          int // of the content that it writes
}

// Reset implements [tail.Log].
func (t *transcript) Reset() { *t = transcript{} }

// Record implements [tail.Log].
func (t *transcript) Record(line []byte) bool {
	r := tail.Parse(line)
	at := r.Get("timestamp").Time()
	t.recorded = provider.Latest(t.recorded, at)
	switch r.Get("type").Str {
	case "session":
		t.id, t.dir = text(r, "id"), text(r, "cwd")
	case "session_info": // pi makes up no name of its own
		t.name = provider.Name{Text: text(r, "name"), Origin: provider.Named}
	case "model_change":
		t.model = text(r, "modelId")
	case "message":
		return t.message(r, at)
	case "context_edit": // pi hides a failed reply from the model before it tries again
		if t.state == session.Error && r.Get("targetId").Str == t.last {
			t.state, t.end = session.Running, time.Time{}
		}
	case "compaction":
		t.context = 0
		t.count(r.Get("usage"))
	case "usage", "branch_summary":
		t.count(r.Get("usage"))
	case "thinking_level_change", "label", "custom", "custom_message":
	default:
		return false
	}
	return true
}

func text(r gjson.Result, path string) string { return strings.Clone(r.Get(path).Str) }

func (t *transcript) message(r gjson.Result, at time.Time) bool {
	m := r.Get("message")
	switch m.Get("role").Str {
	case "user":
		if t.state != session.Running || len(t.calls) > 0 { // with calls open, the last turn was killed
			t.start = at
		}
		t.state, t.end, t.calls = session.Running, time.Time{}, nil
	case "assistant":
		t.last = text(r, "id")
		return t.reply(m, at)
	case "toolResult":
		t.result(m)
	case "system", "custom", "bashExecution":
	default:
		return false
	}
	return true
}

func (t *transcript) reply(m gjson.Result, at time.Time) bool {
	t.model, t.calls, t.end = text(m, "model"), nil, at
	if used := t.count(m.Get("usage")); used > 0 {
		t.context = used
	}
	switch m.Get("stopReason").Str {
	case "stop", "length", "toolUse":
		t.state = session.Done
	case "aborted":
		t.state = session.Idle
	case "error":
		t.state = session.Error
	default:
		t.state = session.Unknown
		return false
	}
	for _, c := range m.Get(`content.#(type=="toolCall")#`).Array() {
		if t.state == session.Done {
			t.calls = append(t.calls, call{text(c, "id"), text(c, "name"), text(c, "arguments.path"), provider.CountLines(c.Get("arguments.content").Str)})
		}
	}
	if len(t.calls) > 0 {
		t.state, t.end = session.Running, time.Time{}
	}
	return true
}

func (t *transcript) result(m gjson.Result) {
	t.count(m.Get("usage"))
	id := m.Get("toolCallId").Str
	i := slices.IndexFunc(t.calls, func(c call) bool { return c.id == id })
	if i < 0 {
		return
	}
	c := t.calls[i]
	t.calls = slices.Delete(t.calls, i, i+1)
	if m.Get("isError").Bool() || c.path == "" {
		return
	}
	switch patch := m.Get("details.patch"); {
	case c.tool == "write": // nothing says what the file held before
		t.edits.Add(t.dir, c.path, c.lines, provider.Unknown)
	case c.tool == "edit" && patch.Exists():
		added, removed := provider.CountDiff(patch.Str)
		t.edits.Add(t.dir, c.path, added, removed)
	case c.tool == "edit":
		t.edits.Add(t.dir, c.path, provider.Unknown, provider.Unknown)
	}
}

// count adds one request's usage, and returns all its tokens. pi's input leaves out the cache.
func (t *transcript) count(usage gjson.Result) int64 {
	cached := usage.Get("cacheRead").Int()
	used := session.Tokens{Input: usage.Get("input").Int() + cached + usage.Get("cacheWrite").Int(), Cached: cached, Output: usage.Get("output").Int()}
	if used != (session.Tokens{}) {
		t.tokens = provider.Sum(t.tokens, &used)
		t.cost += usage.Get("cost.total").Float()
	}
	return used.Input + used.Output
}

// claim judges the transcript for a process that opened it at a given time. pending reports whether a time is still to come.
func (t *transcript) claim(opened time.Time, pending func(time.Time) bool) session.Claim {
	c := session.Claim{Source: session.Transcript, States: session.SetOf(session.Running), At: t.start, Why: "turn open"}
	switch {
	case t.state == session.Unknown:
		return session.Claim{Source: session.Transcript}
	case provider.Latest(t.start, t.end).Before(opened):
		c.States, c.At, c.Why = session.SetOf(session.Idle), time.Time{}, "no turn since it was opened"
	case len(t.calls) > 0: // an extension may ask anything before or during a tool
		c.States, c.Tool, c.Why = c.States|session.Blocked, t.calls[0].tool, "tool open"
	case t.state == session.Idle, t.state != session.Running && !pending(t.end.Add(settling)):
		c.States, c.At, c.Why = session.SetOf(t.state), t.end, "last reply"
	}
	return c
}

func (t *transcript) facts() *session.Facts {
	f := &session.Facts{
		Title: provider.Title(t.name), Model: t.model, Tokens: t.tokens, Changes: t.edits.Changes(),
		TurnStart: t.start, TurnEnd: t.end, Recorded: t.recorded, Conversation: t.id,
	}
	if t.cost > 0 { // a model with no price costs 0
		f.CostUSD = new(t.cost)
	}
	if t.context > 0 {
		f.Context = &session.Context{Used: t.context}
	}
	return f
}
