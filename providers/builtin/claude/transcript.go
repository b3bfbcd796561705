package claude

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

const (
	interruptNote = "[Request interrupted by user"
	// forkNote starts the message that tells a job that /fork has made it.
	forkNote = "<task-notification>\n<fork-source>"
	// syntheticModel is named by the replies that the CLI makes up itself.
	syntheticModel = "<synthetic>"
)

// transcript folds the records of one file.
type transcript struct {
	totals
	turn  turn.Log
	calls calls
	// moved has the ids of this turn's commands that were moved to the background, and have not ended.
	moved []string
	// inherited is set from a reply that was copied from another conversation up to one of its own.
	inherited bool
	// hasInherited is set once there was such a reply. The cost then includes that conversation's.
	hasInherited bool
	names        names
	model        string
	recorded     time.Time
	firstSpent   time.Time
	// context is what the last request sent. No record gives the context's size.
	context int64
	// usedUp is the window that stopped the last request, if one did.
	usedUp *session.Limit
	// left is set when the process has gone on to another conversation.
	left bool
}

// Reset implements [tail.Log].
func (t *transcript) Reset() { *t = transcript{totals: totals{parent: t.parent}} }

// Record implements [tail.Log].
func (t *transcript) Record(line []byte) bool {
	r := parse(line)
	t.names.record(&r)
	switch r.kind {
	case "user", "assistant", "call-started", "system":
		return t.event(&r)
	case "cost-state": // written only on leaving a conversation
		t.left = true
		t.cost = nil
		cost := r.Get("totalCostUSD").Decode()
		if cost.Num > 0 && r.Get("hasUnknownModelCost") != "true" {
			t.cost = new(cost.Num)
		}
	case "attachment", "last-prompt", "mode", "permission-mode", "tools-used", "declined-call", "atis-latch",
		"queue-operation", "ai-title", "custom-title", "agent-name", "agent-setting", "continued-in", "summary", "progress",
		"worktree-state", "relocated":
	default:
		return strings.HasPrefix(r.kind, "api-request") || strings.HasPrefix(r.kind, "file-history-")
	}
	return true
}

// event takes a record that is part of a turn.
func (t *transcript) event(r *record) bool {
	if r.at.IsZero() {
		return false
	}
	t.recorded = provider.Latest(t.recorded, r.at)
	switch r.kind {
	case "user":
		t.user(r)
	case "assistant":
		t.assistant(r)
	case "call-started":
		t.turn.Work(r.at)
		t.calls.add(call{id: r.Get("toolUseId").Text(), name: r.Get("name").Text(), at: r.at, started: true})
	case "system":
		t.system(r)
	}
	if r.copied { // an older version's status file does not say when the branch was made
		t.turn.Copied(r.at)
	}
	if t.inherited {
		t.moveToCarried()
		t.hasInherited = true
	}
	if t.inherited && (r.copied || !r.job) {
		t.carried = usageTotals{}
	}
	t.firstSpent = provider.FirstSpent(t.firstSpent, r.at, t.tokens != session.Tokens{})
	return true
}

// user takes a record that is in the person's name, whoever wrote it.
func (t *transcript) user(r *record) {
	content := r.message.Get("content")
	switch {
	case r.origin == "human":
		t.left = false
		t.moved = nil
		t.prompt(r.at)
	case r.origin != "":
		t.notice(content.Text(), r.at)
	case content.HasPrefix(teammateMessage):
		t.turn.Work(r.at)
	case content.HasPrefix("<bash-input>"):
		t.turn.Begin(turn.Shell, r.at)
	case r.Get("turnOrigin") != "": // a slash command, or a shell command's output, goes to the model
		t.turn.Begin(turn.Notice, r.at)
	case content.HasPrefix("<bash-stdout>"):
		t.turn.EndAside(turn.Shell, r.at)
	default:
		t.results(r, content)
	}
}

// prompt takes a prompt's record, which can be written after those of the turn that it began, even its last.
func (t *transcript) prompt(at time.Time) {
	const longestDelay = 10 * time.Second // anything longer is a clock that was set back
	latest := t.turn.Latest()
	late := latest.Start.Sub(at)
	if latest.Kind == turn.Automatic && late > 0 && late < longestDelay {
		t.turn.Reclassify(turn.Prompt)
		return
	}
	t.turn.Begin(turn.Prompt, at)
	t.calls.removeBefore(at)
}

// notice takes a message from the CLI itself, such as that background work has ended.
func (t *transcript) notice(text string, at time.Time) {
	if strings.HasPrefix(text, forkNote) {
		t.carried = usageTotals{} // it comes before the fork's first turn, or after it
		return
	}
	t.moved = slices.DeleteFunc(t.moved, func(id string) bool { return strings.Contains(text, id) })
	t.turn.Begin(turn.Notice, at)
}

// results takes the results of tools, or an interruption.
func (t *transcript) results(r *record, content tail.Value) {
	for block := range content.Items {
		id := block.Get("tool_use_id")
		if id != "" {
			t.calls.remove(id.Text())
		} else if block.Get("text").HasPrefix(interruptNote) {
			t.end(turn.Interrupted, r.at)
		}
	}
	id := movedCommand(r.result)
	if id != "" {
		t.moved = provider.AppendRecent(t.moved, strings.Clone(id))
	}
	t.countEdit(r.cwd, r.result)
}

// movedCommand returns the id of a command that the model was waiting for when the person, or its time
// limit, moved it to the background. For one that the model itself started there, it returns "".
func movedCommand(result tail.Value) string {
	var id tail.Value
	moved := false
	for key, value := range result.Members {
		switch key {
		case "backgroundTaskId":
			id = value
		case "backgroundedByUser", "timedOutAfterMs":
			moved = moved || value != "false"
		}
	}
	if !moved {
		return ""
	}
	return id.Text()
}

func (t *transcript) end(outcome turn.Outcome, at time.Time) {
	t.turn.End(outcome, at)
	t.calls = nil
}

func (t *transcript) assistant(r *record) {
	if r.apiError {
		t.turn.Fail(recordedFailure(r), r.at)
		t.calls = nil
		t.usedUp = usedUpWindow(r)
		return
	}
	m := parseMessage(r.message)
	if m.model == syntheticModel {
		return
	}
	if m.model != t.model {
		t.model = strings.Clone(m.model)
	}
	t.left = false
	t.usedUp = nil
	askedByAnother := r.requester != "" && r.requester != r.Get("sessionId").Text()
	t.inherited = r.copied || askedByAnother
	if r.cut { // its counts are placeholders
		t.countUsage(m.id, "")
	} else {
		t.context = t.countUsage(m.id, m.usage).Input
	}
	for block := range m.content.Items {
		if block.Get("type").Text() == "tool_use" && !r.cut {
			t.calls.add(call{id: block.Get("id").Text(), name: block.Get("name").Text(), at: r.at})
		}
	}
	// Older versions may write a message before they know why it stopped.
	mayBeLast := m.stopReason == "" && len(t.calls) == 0
	if !r.cut && (m.stopReason == "end_turn" || mayBeLast) {
		t.turn.Reply(r.at)
	} else {
		t.turn.Work(r.at)
	}
}

func (t *transcript) system(r *record) {
	switch r.Get("subtype").Text() {
	case "compact_boundary":
		t.context = r.Get("compactMetadata").Get("postTokens").Decode().Int()
	case "turn_duration":
		pending := r.Get("pendingBackgroundAgentCount").Decode().Int() + r.Get("pendingWorkflowCount").Decode().Int()
		if pending == 0 {
			t.end(turn.Finished, r.at)
		} else if t.turn.Open() {
			t.turn.Work(r.at)
		}
	}
}
