package pi

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// transcript is what one conversation's records say.
type transcript struct {
	id, dir, model string
	name           provider.Name
	recorded       time.Time
	firstSpent     time.Time

	// forked is when a fork was made, for as long as its entries are copies of older ones.
	forked time.Time

	turn turn.Log
	// failedStatus is the HTTP status of the latest failed reply, or 0.
	failedStatus int64
	// overflowed is set from a reply that failed because the conversation was too long, until that is compacted.
	overflowed bool
	// unknownStop is set if the latest reply stopped for a reason that is not known.
	unknownStop bool
	lastReply   string // the id of the newest reply
	calls       []call // those with no result yet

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
	if !at.Before(t.forked) {
		t.forked = time.Time{}
	}
	known := t.entry(r, at)
	if !t.forked.IsZero() {
		t.turn.Copied(t.forked)
		t.tokens = nil
		t.cost = 0
		t.edits = provider.Edits{}
	}
	t.firstSpent = provider.FirstSpent(t.firstSpent, at, t.tokens != nil)
	return known
}

func (t *transcript) entry(r gjson.Result, at time.Time) bool {
	switch r.Get("type").Str {
	case "session":
		t.id = tail.Keep(r, "id")
		t.dir = tail.Keep(r, "cwd")
		if r.Get("parentSession").Exists() {
			t.forked = at
		}
	case "session_info": // pi makes up no name of its own
		t.name = provider.Name{Text: tail.Keep(r, "name"), Origin: provider.Named}
	case "model_change":
		t.model = tail.Keep(r, "modelId")
	case "message":
		return t.message(r, at)
	case "context_edit": // pi hides a failed reply from the model before it tries again
		if t.turn.Latest().Outcome == turn.Failed && r.Get("targetId").Str == t.lastReply {
			t.retryAfterFailure(at)
		}
	case "compaction":
		if t.overflowed {
			t.overflowed = false
			t.turn.Reopen(at)
		}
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

func (t *transcript) message(r gjson.Result, at time.Time) bool {
	m := r.Get("message")
	t.overflowed = false
	switch m.Get("role").Str {
	case "user":
		if !t.turn.Open() || len(t.calls) > 0 { // with calls open, the last turn was killed
			t.turn.Begin(turn.Prompt, at)
		}
		t.turn.Work(at)
		t.calls = nil
		t.unknownStop = false
	case "assistant":
		t.lastReply = tail.Keep(r, "id")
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
	t.model = tail.Keep(m, "model")
	t.calls = nil
	t.unknownStop = false
	t.turn.Work(at)
	used := t.count(m.Get("usage"))
	if used > 0 {
		t.context = used
	}
	switch m.Get("stopReason").Str {
	case "stop", "length", "toolUse":
		for _, c := range m.Get(`content.#(type=="toolCall")#`).Array() {
			lines := provider.CountLines(c.Get("arguments.content").Str)
			t.calls = append(t.calls, call{id: tail.Keep(c, "id"), tool: tail.Keep(c, "name"), path: tail.Keep(c, "arguments.path"), lines: lines})
		}
		if len(t.calls) == 0 {
			t.turn.End(turn.Finished, at)
		}
	case "aborted":
		t.turn.End(turn.Interrupted, at)
	case "error":
		status, reason := parseFailure(m.Get("errorMessage").Str)
		if own := m.Get("errorStatus").Int(); status == 0 && own != 0 { // a descendant's, which rewords the message
			status, reason = own, session.ReasonOfStatus(own)
		}
		t.failedStatus = status
		t.turn.Fail(reason, at)
	default:
		t.unknownStop = true
	}
	return !t.unknownStop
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
	patch := m.Get("details.patch")
	switch {
	case c.tool == "write": // nothing says what the file held before
		t.edits.Add(t.dir, c.path, c.lines, provider.Unknown)
	case c.tool == "edit" && patch.Exists():
		added, removed := provider.CountDiff(patch.Str)
		t.edits.Add(t.dir, c.path, added, removed)
	case c.tool == "edit" && m.Get("details.diff").Exists():
		added, removed := countListing(m.Get("details.diff").Str)
		t.edits.Add(t.dir, c.path, added, removed)
	case c.tool == "edit":
		t.edits.Add(t.dir, c.path, provider.Unknown, provider.Unknown)
	}
}

// countListing counts the lines of the diff that older versions log: each has a sign, its number and its text.
func countListing(diff string) (added, removed int) {
	return provider.CountDiff("@@\n" + diff)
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

// step says what an open turn is doing. An extension may ask anything before or during a tool.
func (t *transcript) step() session.Claim {
	if len(t.calls) == 0 {
		return session.Claim{}
	}
	return session.Claim{States: session.SetOf(session.Running) | session.Blocked, Tool: t.calls[0].tool, Why: "tool open"}
}

func (t *transcript) facts() session.Facts {
	f := session.Facts{
		Title: provider.Title(t.name), Model: t.model, Tokens: t.tokens, Changes: t.edits.Changes(),
		Recorded: t.recorded, Conversation: t.id, Basis: session.Basis{Since: t.firstSpent},
	}
	if t.cost > 0 { // a model with no price costs 0
		f.CostUSD = new(t.cost)
	}
	if t.context > 0 {
		f.Context = &session.Context{Used: t.context}
	}
	return f
}
