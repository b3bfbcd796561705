// Package geminihook trims what Gemini CLI gives its integration. It is linked into agentdeck-hook, so it imports little.
package geminihook

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// QuestionTool blocks until the person answers.
const QuestionTool = "ask_user"

// Trim is the [hookinput.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	n := hookinput.CommonFields(hook)
	n.At = hook.Get("timestamp").Time()
	if hook.Get("notification_type").Str == "ToolPermission" {
		n.States = session.SetOf(session.NeedsApproval)
		if hook.Get("details.type").Str == QuestionTool {
			n.States = session.SetOf(session.NeedsInput)
		}
	}
	return n
}
