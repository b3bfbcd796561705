package codex

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
)

// rollout is what one thread's log says.
type rollout struct {
	id, parent string
	forked     bool
	// inherited is set within a turn that a fork has copied from its parent.
	inherited  bool
	dir, model string
	recorded   time.Time

	turn     turn
	prompted time.Time // when the person last wrote
	shells   []string  // ids of the commands that outlived their call
	children []string  // ids of the subagents' threads

	tokens    *session.Tokens
	responses []string // ids of the latest responses in tokens
	edits     provider.Edits
	context   *session.Context
	limits    []session.Limit
}

// turn is the latest turn of a thread.
type turn struct {
	id         string
	start, end time.Time
	returned   time.Time     // when the last call did
	outcome    session.State // Running until it ends, Unknown if there was none
	calls      []call        // those without a result
	asked      bool          // a question that does not block is unanswered
	planned    bool          // it proposed a plan
}

// call is a call of a tool.
type call struct {
	id, tool string
	at       time.Time
}

func text(line []byte, path string) string { return gjson.GetBytes(line, path).Str }

// Reset implements [tail.Log].
func (r *rollout) Reset() { *r = rollout{} }

// Record implements [tail.Log].
func (r *rollout) Record(line []byte) bool {
	at, err := time.Parse(time.RFC3339Nano, text(line, "timestamp"))
	if err != nil {
		return false
	}
	r.recorded = at
	switch text(line, "type") {
	case "response_item":
		r.response(line)
	case "event_msg":
		r.event(line)
	case "token_usage_record":
		r.usage(line)
	case "turn_context":
		r.begin(text(line, "payload.turn_id"))
		r.dir = cmp.Or(text(line, "payload.cwd"), r.dir)
		r.model = cmp.Or(text(line, "payload.model"), r.model)
	case "session_meta":
		r.meta(gjson.GetBytes(line, "payload"))
	case "world_state", "compacted", "retained_context", "inter_agent_communication_metadata":
	default:
		return false
	}
	return true
}

func (r *rollout) meta(payload gjson.Result) {
	if r.id != "" { // a fork repeats its parent's header
		return
	}
	r.id = payload.Get("id").Str
	r.dir = payload.Get("cwd").Str
	r.parent = payload.Get("parent_thread_id").Str
	r.forked = payload.Get("forked_from_id").Str != ""
}

func (r *rollout) event(line []byte) {
	switch text(line, "payload.type") {
	case "task_started":
		r.begin(text(line, "payload.turn_id"))
	case "task_complete":
		if gjson.GetBytes(line, "payload.error").Type == gjson.Null {
			r.finish(session.Done)
		} else {
			r.finish(session.Error)
		}
	case "turn_aborted":
		r.finish(session.Idle)
	case "item_completed":
		r.item(line)
	case "token_count":
		r.gauges(line)
	case "thread_settings_applied":
		r.model = cmp.Or(text(line, "payload.thread_settings.model"), r.model)
	}
}

func (r *rollout) begin(id string) {
	// Copied records bear the time of the copy, so only the id shows their age.
	born := created(id)
	r.inherited = r.forked && !born.IsZero() && born.Before(created(r.id))
	repeated := id == r.turn.id && (id != "" || r.turn.outcome == session.Running)
	if !r.inherited && !repeated {
		r.turn = turn{id: id, start: r.recorded, outcome: session.Running}
	}
}

func (r *rollout) finish(outcome session.State) {
	if r.inherited {
		return
	}
	if outcome == session.Done && r.turn.asked {
		outcome = session.NeedsInput
	}
	r.turn.outcome, r.turn.end, r.turn.calls = outcome, r.recorded, nil
}

// claim returns what the log alone says of the state.
func (r *rollout) claim() session.Claim {
	t := &r.turn
	c := session.Claim{Source: session.Transcript, States: session.SetOf(t.outcome), At: t.end, Why: "turn ended"}
	switch {
	case t.outcome == session.Unknown:
		c.States, c.Why = session.SetOf(session.Idle), "no turn yet"
	case t.outcome == session.NeedsInput:
		c.Why = "turn ended with a question"
	case len(t.calls) > 0:
		last := t.calls[len(t.calls)-1]
		c.States, c.Tool, c.At, c.Why = session.ToolOpen, last.tool, last.at, "tool call without a result"
		if last.tool == questionTool {
			c.States = session.SetOf(session.NeedsInput)
		}
	case t.outcome == session.Running:
		c.At, c.Why = provider.Latest(t.start, t.returned), "turn under way"
	}
	return c
}

// openSince returns when the open turn's present step began, or zero if no turn is open.
func (r *rollout) openSince() time.Time {
	if r.turn.outcome != session.Running {
		return time.Time{}
	}
	return r.claim().At
}

// asking reports whether the turn runs on past a question.
func (t *turn) asking() bool {
	return t.outcome == session.Running && (t.asked || slices.ContainsFunc(t.calls, func(c call) bool { return c.tool == laterTool }))
}
