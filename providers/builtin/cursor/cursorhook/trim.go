// Package cursorhook trims what Cursor's agent gives its integration. It is linked into agentdeck-hook, so it imports little.
package cursorhook

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// Events are the hooks that are installed. None of them is one whose answer could approve a tool.
var Events = hookinput.Events{
	{Name: "beforeSubmitPrompt", State: session.Running},
	{Name: "afterShellExecution", State: session.Running},
	{Name: "afterFileEdit", State: session.Running},
	{Name: "stop", State: session.Done},
}

// Trim is the [hookinput.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	n := Events.Apply(report.Note{Event: hook.Get("hook_event_name").Str, Conversation: hook.Get("conversation_id").Str}, hook)
	if n.Event != "stop" {
		return n
	}
	switch hook.Get("status").Str {
	case "completed":
	case "error":
		n.States = session.SetOf(session.Error)
	default:
		n.States = session.SetOf(session.Idle)
	}
	return n
}
