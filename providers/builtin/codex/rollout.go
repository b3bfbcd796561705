package codex

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// rollout is what one thread's log says.
type rollout struct {
	id, parent string
	forked     bool
	rewound    bool
	// host is the thread beside which this one is a side chat, if it is one.
	host string
	// inherited is set within a turn that a fork has copied from its parent.
	inherited bool
	// lastTurn is the id of the latest turn, copied or not.
	lastTurn   string
	dir, model string
	recorded   time.Time
	firstSpent time.Time

	// legacy is set in the format of older versions, and hasTurnRecords once turns prove to have records for their start and end.
	legacy, hasTurnRecords bool

	// asksPerson is set if the person answers the approvals of the latest turn.
	asksPerson bool

	turn     turn.Log
	task     task
	prompted time.Time // when the person last wrote
	shells   []string  // ids of the commands that outlived their call
	children []string  // ids of the subagents' threads

	tokens    *session.Tokens
	responses []string // ids of the latest responses in tokens
	// total is the last running total, which older versions log in place of each response's usage.
	total   *session.Tokens
	edits   provider.Edits
	context *session.Context
	limits  []session.Limit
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
		r.begin(line)
		r.asksPerson = asksPerson(line)
		r.dir = cmp.Or(text(line, "payload.cwd"), r.dir)
		r.model = cmp.Or(text(line, "payload.model"), r.model)
	case "session_meta":
		r.meta(gjson.GetBytes(line, "payload"))
	case "world_state", "compacted", "retained_context", "inter_agent_communication_metadata":
	default:
		return false
	}
	r.firstSpent = provider.FirstSpent(r.firstSpent, at, r.tokens != nil)
	return true
}

func (r *rollout) meta(payload gjson.Result) {
	if r.id != "" { // a fork repeats its parent's header, and a rewind the thread's own
		if payload.Get("id").Str == r.id && payload.Get("history_base").Exists() {
			r.turn.Copied(r.recorded)
			r.task = task{}
			r.rewound = true
		}
		return
	}
	r.id = payload.Get("id").Str
	r.dir = payload.Get("cwd").Str
	r.parent = payload.Get("parent_thread_id").Str
	r.forked = payload.Get("forked_from_id").Str != ""
	if payload.Get("thread_source").Str == "tui_side_chat" {
		r.host = payload.Get("forked_from_id").Str
	}
}

func (r *rollout) event(line []byte) {
	kind := text(line, "payload.type")
	switch kind {
	case "task_started":
		r.started(line)
	case "task_complete":
		r.completed(line)
	case "turn_aborted":
		r.finish(turn.Interrupted)
	case "item_completed":
		r.item(line)
	case "token_count":
		r.runningTotal(line)
		r.readLevels(line)
	case "thread_settings_applied":
		r.model = cmp.Or(text(line, "payload.thread_settings.model"), r.model)
	default:
		r.legacyEvent(kind, line)
	}
}

// legacyEvent takes what older versions log in place of items.
func (r *rollout) legacyEvent(kind string, line []byte) {
	if r.inherited {
		return
	}
	switch kind {
	case "user_message":
		if !r.turn.Open() {
			r.turn.Begin(turn.Prompt, r.recorded)
		}
		r.legacy = true
		r.userMessage()
	case "agent_message":
		r.task.byModel = true
		r.task.answered = true
		if !r.hasTurnRecords {
			r.finish(turn.Finished)
		}
	case "entered_review_mode", "exited_review_mode":
		r.task.byModel = true
	case "error":
		r.task.failure = failureOf(gjson.GetBytes(line, "payload.codex_error_info"))
	case "patch_apply_end":
		if gjson.GetBytes(line, "payload.success").Bool() {
			gjson.GetBytes(line, "payload.changes").ForEach(r.edit)
		}
	}
}
