// Package codebuddyhook trims what CodeBuddy gives its integration. It is linked into agentdeck-hook, so it imports little.
package codebuddyhook

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// QuestionTool blocks until the person answers.
const QuestionTool = "AskUserQuestion"

// Events are the hooks that are installed. What a Notification means depends on its type.
var Events = hookinput.Events{
	{Name: "SessionStart", State: session.Idle},
	{Name: "UserPromptSubmit", State: session.Running},
	{Name: "PreToolUse", State: session.Running},
	{Name: "PermissionRequest", State: session.NeedsApproval},
	{Name: "PermissionDenied", State: session.Running},
	{Name: "Notification"},
	{Name: "PostToolUse", State: session.Running},
	{Name: "PostToolUseFailure", State: session.Running},
	{Name: "Stop", State: session.Done},
	{Name: "StopFailure", State: session.Error},
}

// Trim is the [hookinput.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	if hook.Get("agent_id").Str != "" { // a subagent's
		return report.Note{}
	}
	n := Events.Apply(hookinput.CommonFields(hook), hook)
	notice := hook.Get("notification_type").Str
	switch {
	case notice == "elicitation_dialog", strings.HasSuffix(hook.Get("message").Str, " "+QuestionTool): // its PreToolUse follows the answer
		n.States = session.SetOf(session.NeedsInput)
	case notice == "permission_prompt":
		n.States = session.SetOf(session.NeedsApproval)
	case hook.Get("is_interrupt").Bool():
		n.States = session.SetOf(session.Idle)
	case n.Event == "SessionStart" && hook.Get("source").Str == "compact":
		n.States = 0
	}
	return n
}
