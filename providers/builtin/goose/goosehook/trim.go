// Package goosehook trims what Goose gives its integration. It is linked into agentdeck-hook, so it imports little.
package goosehook

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// Events are the hooks that are installed.
var Events = hookinput.Events{
	{Name: "UserPromptSubmit", State: session.Running},
	{Name: "PreToolUse", State: session.Running},
	{Name: "PostToolUse", State: session.Running},
	{Name: "PostToolUseFailure", State: session.Running},
	{Name: "Stop", State: session.Done},
}

// Trim is the [hookinput.Trim] of a hook's input.
func Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	return Events.Apply(report.Note{Event: hook.Get("event").Str, Conversation: hook.Get("session_id").Str}, hook)
}
