package omp

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// transcript is what one conversation's records say.
type transcript struct {
	pi.Transcript
	// created is when the conversation began, and activated when a process last took it up.
	created, activated time.Time

	name string
	// named is set if the person gave the name, and imported if it is another CLI's.
	named, imported bool
	// firstPrompt is the start of that, which other CLIs make into a name.
	firstPrompt string

	approvals follow.Steps
	// subagents has the ids of the calls whose subagents work in the background.
	subagents []string
}

// Reset implements [tail.Log].
func (t *transcript) Reset() { *t = transcript{} }

// Record implements [tail.Log].
func (t *transcript) Record(line []byte) bool {
	r := tail.Parse(line)
	at := r.Get("timestamp").Time()
	switch r.Get("type").Str {
	case "title", "title_change":
		t.name = tail.Keep(r, "title")
		t.named = r.Get("source").Str == "user"
		t.imported = strings.HasSuffix(r.Get("trigger").Str, "-import")
		return true
	case "model_change", "model_usage", "model_preset", "sampling_change", "service_tier_change", "mode_change",
		"session_init", "reset_boundary", "ttsr_injection", "credential_pin":
		return true
	}
	known := t.Transcript.Record(line)
	switch r.Get("type").Str {
	case "session":
		t.created = at
	case "message":
		t.message(r.Get("message"))
	case "custom":
		t.custom(r.Get("customType").Str, r.Get("data"), at)
	}
	return known
}

func (t *transcript) message(m gjson.Result) {
	role := m.Get("role").Str
	if role == "user" && t.firstPrompt == "" {
		t.firstPrompt = provider.PromptStart(m.Get("content.#(text).text").Str)
	}
	if role == "assistant" {
		t.approvals = follow.Steps{}
	}
	if role != "toolResult" || t.Copying() || m.Get("isError").Bool() {
		return
	}
	details := m.Get("details")
	switch m.Get("toolName").Str {
	case "task":
		if details.Get("async.state").Str == "running" {
			t.subagents = append(t.subagents, tail.Keep(m, "toolCallId"))
		}
	case "edit":
		t.edited(m)
	}
}

// edited counts the files of one edit. Its call may name none, so pi's reading of that leaves it out.
func (t *transcript) edited(m gjson.Result) {
	files := m.Get("details.perFileResults").Array()
	if len(files) == 0 {
		files = []gjson.Result{m.Get("details")}
	}
	for _, file := range files {
		if path := tail.Keep(file, "path"); path != "" {
			added, removed := provider.CountDiff("@@\n" + file.Get("diff").Str)
			t.Edits().Add(t.Dir(), path, added, removed)
		}
	}
}

func (t *transcript) custom(kind string, data gjson.Result, at time.Time) {
	call := tail.Keep(data, "toolCallId")
	switch kind {
	case "session_activation":
		t.activated = at
		t.approvals = follow.Steps{}
		t.subagents = nil
	case "tool_approval_requested":
		t.approvals.Ask(call, data.Get("toolName").Str, session.NeedsApproval, at)
	case "tool_approval_resolved":
		t.approvals.Answer(call, at)
		t.Turn().Touch(at)
	case "job_result":
		if t.awaitsSubagent() && slices.Contains(t.subagents, call) { // the model is about to be told
			t.Turn().Reopen(at)
		}
		t.subagents = slices.DeleteFunc(t.subagents, func(other string) bool { return other == call })
	}
}

// awaitsSubagent reports whether the model has finished, and will go on when a subagent has.
func (t *transcript) awaitsSubagent() bool {
	return len(t.subagents) > 0 && t.Turn().Latest().Outcome == turn.Finished
}

// step says what an open turn is doing.
func (t *transcript) step() session.Claim {
	step := t.approvals.Claim(t.Turn().Latest().Start)
	if step.States.Has(session.NeedsApproval) {
		return step
	}
	step.Tool = t.Step().Tool
	if step.Tool == "ask" {
		step.States = session.SetOf(session.NeedsInput)
		step.At = t.Turn().Last()
	}
	return step
}

// title returns the name, if its origin is proved. The model writes the automatic ones, but for those that came with an import.
func (t *transcript) title() string {
	if t.named {
		return provider.Title(provider.Name{Text: t.name, Origin: provider.NamedOrGenerated})
	}
	check := provider.NameCheck{Text: t.name}
	check.Compare(t.firstPrompt)
	return provider.Title(check.Name(!t.imported && t.firstPrompt != ""))
}
