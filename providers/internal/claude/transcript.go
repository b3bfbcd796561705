package claude

import (
	"strings"
	"time"

	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

const (
	interruptNote = "[Request interrupted by user"
	// syntheticModel is named by the replies that the CLI makes up itself.
	syntheticModel = "<synthetic>"
)

// transcript folds the records of one file.
type transcript struct {
	totals
	turn     turn
	names    names
	model    string
	recorded time.Time
	// context is what the last request sent. No record gives the context's size.
	context int64
	// left is set when the process has gone on to another conversation.
	left bool
}

// record holds the fields that are read. Its strings point into the line, so what is kept is cloned.
type record struct {
	tail.Value
	kind, cwd       string
	at              time.Time
	message, result tail.Value
	origin          string
	apiError, cut   bool
	// copied is set on a record that /branch took from another conversation.
	copied bool
}

// parse takes one pass over the line, since the type may come after megabytes of content.
func parse(line []byte) record {
	r := record{Value: tail.View(line)}
	for key, value := range r.Members {
		switch key {
		case "type":
			r.kind = value.Text()
		case "cwd":
			r.cwd = value.Text()
		case "timestamp":
			r.at = value.Decode().Time()
		case "message":
			r.message = value
		case "toolUseResult":
			r.result = value
		case "origin":
			r.origin = value.Get("kind").Text()
		case "forkedFrom":
			r.copied = true
		case "isApiErrorMessage":
			r.apiError = value == "true"
		case "isAbortedMidStream":
			r.cut = value == "true"
		}
	}
	return r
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
		t.left, t.cost = true, nil
		if cost := r.Get("totalCostUSD").Decode(); cost.Num > 0 && r.Get("hasUnknownModelCost") != "true" {
			t.cost = new(cost.Num)
		}
	case "attachment", "last-prompt", "mode", "permission-mode", "tools-used", "declined-call", "atis-latch",
		"queue-operation", "ai-title", "custom-title", "agent-name", "agent-setting", "continued-in", "summary", "progress":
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
		t.turn.advance(open, r.at)
		t.turn.call(call{r.Get("toolUseId").Text(), r.Get("name").Text(), r.at, true})
	case "system":
		t.system(r)
	}
	return true
}

// user takes a prompt, a tool's result or an interruption. Slash commands and
// compaction write such records too, with no origin.
func (t *transcript) user(r *record) {
	switch {
	case r.origin == "human":
		t.left = false
		t.turn.prompt(r.at)
		return
	case r.origin != "", r.message.Get("content").HasPrefix(teammateMessage): // background work has ended, or a teammate has written
		t.turn.advance(open, r.at)
		return
	}
	for block := range r.message.Get("content").Items {
		if id := block.Get("tool_use_id"); id != "" {
			t.turn.result(id.Text())
		} else if block.Get("text").HasPrefix(interruptNote) {
			t.turn.end(interrupted, r.at)
		}
	}
	t.countEdit(r.cwd, r.result)
}

func (t *transcript) assistant(r *record) {
	if r.apiError {
		t.turn.end(failed, r.at)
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
	if r.cut { // its counts are placeholders
		t.countUsage(m.id, "")
		t.turn.advance(open, r.at)
		return
	}
	t.context = t.countUsage(m.id, m.usage).Input
	if m.stopReason == "end_turn" {
		t.turn.advance(replied, r.at)
		return
	}
	t.turn.advance(open, r.at)
	for block := range m.content.Items {
		if block.Get("type").Text() == "tool_use" {
			t.turn.call(call{id: block.Get("id").Text(), name: block.Get("name").Text(), at: r.at})
		}
	}
}

type message struct {
	id, model, stopReason string
	content, usage        tail.Value
}

func parseMessage(object tail.Value) (m message) {
	for key, value := range object.Members {
		switch key {
		case "id":
			m.id = value.Text()
		case "model":
			m.model = value.Text()
		case "stop_reason":
			m.stopReason = value.Text()
		case "content":
			m.content = value
		case "usage":
			m.usage = value
		}
	}
	return m
}

func (t *transcript) system(r *record) {
	switch subtype := r.Get("subtype").Text(); {
	case subtype == "compact_boundary":
		t.context = r.Get("compactMetadata").Get("postTokens").Decode().Int()
	case subtype != "turn_duration":
	case r.Get("pendingBackgroundAgentCount").Decode().Int() == 0:
		t.turn.end(finished, r.at)
	case !t.turn.over():
		t.turn.advance(open, r.at)
	}
}
