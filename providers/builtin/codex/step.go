package codex

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// goalTurnWait is how long after one turn of a goal Codex may take to begin the next. It
// does so at once, unless the goal has been cleared or is out of budget, of which nothing is logged.
const goalTurnWait = 5 * time.Second

// task is what has happened in the latest turn. Codex logs a shell command and a compaction as turns too.
type task struct {
	id       string
	start    time.Time
	returned time.Time // when the last call did
	calls    []call    // those without a result
	// byModel is set once the turn proves to be the model's, and answered while the model has had the last word.
	byModel, answered bool
	// failure is set once an error is logged.
	failure session.Reason
	asked   bool // a question that does not block is unanswered
	planned bool // it proposed a plan
	goal    bool // it works on a goal that it has not called finished
}

// call is a call of a tool.
type call struct {
	id, tool string
	at       time.Time
	// started is set once something shows that it is past any approval.
	started bool
}

// markStarted notes that a command or a patch of the latest call is over.
func (t *task) markStarted() {
	if len(t.calls) > 0 {
		t.calls[len(t.calls)-1].started = true
	}
}

// begin takes a record that starts a turn, or repeats the id of the one that is open.
func (r *rollout) begin(line []byte) {
	id := text(line, "payload.turn_id")
	sameCopy := r.inherited && id != "" && id == r.lastTurn
	r.inherited = sameCopy || r.forked && r.predatesThread(id, line)
	r.lastTurn = id
	repeated := id == r.task.id && (id != "" || r.turn.Open())
	if !r.inherited && !repeated {
		r.task = task{id: id, start: r.recorded}
		r.turn.Begin(turn.Prompt, r.recorded)
	}
}

// predatesThread reports whether a turn began before the thread was made. Copied records bear the time of the copy.
// An id usually holds the true time, but in older versions that of a goal's turn is random.
func (r *rollout) predatesThread(id string, line []byte) bool {
	born := created(id)
	if !born.IsZero() {
		return born.Before(created(r.id))
	}
	second := gjson.GetBytes(line, "payload.started_at").Int()
	return second > 0 && second < created(r.id).Unix()
}

func (r *rollout) started(line []byte) {
	r.hasTurnRecords = true
	r.begin(line)
	trigger := text(line, "payload.turn_attribution.turn_trigger")
	if trigger == "goal" && !r.inherited {
		r.task.byModel = true
		r.task.goal = true
		r.turn.Reclassify(turn.Automatic)
	}
}

// userMessage takes a message from the person.
func (r *rollout) userMessage() {
	r.prompted = r.recorded
	r.task.byModel = true
	r.task.answered = false
	r.task.asked = false
}

func (r *rollout) completed(line []byte) {
	t := &r.task
	t.byModel = t.byModel || text(line, "payload.last_agent_message") != ""
	failure := gjson.GetBytes(line, "payload.error")
	if failure.Type != gjson.Null {
		t.failure = failureOf(failure.Get("codex_error_info"))
	}
	switch {
	case t.failure != "":
		r.finish(turn.Failed)
	case r.legacy && !t.answered && !t.planned: // older versions log no error, and only leave the answer out
		r.finish(turn.Failed)
	case t.asked:
		r.finish(turn.Asked)
	default:
		r.finish(turn.Finished)
	}
}

func (r *rollout) finish(outcome turn.Outcome) {
	if r.inherited {
		return
	}
	switch {
	case !r.turn.Begun(): // only the end of the file was read
		r.turn.Work(r.recorded)
	case !r.task.byModel: // or a compaction, which comes to the same
		r.turn.Reclassify(turn.Shell)
	}
	if outcome == turn.Failed {
		r.turn.Fail(r.task.failure, r.recorded)
	} else {
		r.turn.End(outcome, r.recorded)
	}
	r.task.calls = nil
	if r.task.goal {
		r.turn.LineUp(goalTurnWait)
	}
}

// step says what an open turn is doing.
func (t *task) step() session.Claim {
	if len(t.calls) == 0 {
		return session.Claim{States: session.SetOf(session.Running), At: provider.Latest(t.start, t.returned)}
	}
	last := t.calls[len(t.calls)-1]
	c := session.Claim{States: session.ToolOpen, Tool: last.tool, At: last.at, Why: "tool call without a result"}
	if last.tool == questionTool {
		c.States = session.SetOf(session.NeedsInput)
	}
	return c
}

// openSince returns when the open turn's present step began, or zero if no turn is open.
func (r *rollout) openSince() time.Time {
	if !r.turn.Open() {
		return time.Time{}
	}
	return r.task.step().At
}

// asking reports whether the turn runs on past a question.
func (r *rollout) asking() bool {
	return r.turn.Open() && (r.task.asked || slices.ContainsFunc(r.task.calls, func(c call) bool { return c.tool == asyncQuestionTool }))
}
