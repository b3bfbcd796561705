// Package codebuddyhook trims what CodeBuddy gives its integration. It is linked into agentdeck-hook, so it imports little.
package codebuddyhook

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// QuestionTool blocks until the person answers.
const QuestionTool = "AskUserQuestion"

// events are the hooks that are installed, and the state that each means.
var events = []struct {
	name  string
	state session.State
}{
	{"SessionStart", session.Idle},
	{"UserPromptSubmit", session.Running},
	{"PreToolUse", session.Running},
	{"PermissionRequest", session.NeedsApproval},
	{"PostToolUse", session.Running},
	{"Stop", session.Done},
	{"StopFailure", session.Error},
}

// Events lists the hooks to install.
func Events() []string {
	var names []string
	for _, e := range events {
		names = append(names, e.name)
	}
	return names
}

// Trim is the [hookinput.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	n := hookinput.CommonFields(hook)
	if hook.Get("agent_id").Str != "" { // a subagent's
		return report.Note{}
	}
	for _, e := range events {
		if e.name == n.Event {
			n.States = session.SetOf(e.state)
		}
	}
	switch {
	case n.Event == "PreToolUse", n.Event == "PermissionRequest":
		n.Tool = hook.Get("tool_name").Str
		if n.Tool == QuestionTool {
			n.States = session.SetOf(session.NeedsInput)
		}
	case n.Event == "SessionStart" && hook.Get("source").Str == "compact":
		n.States = 0
	}
	return n
}
