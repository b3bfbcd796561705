// Package goosehook lists the hooks of Goose. It is linked into agentdeck-hook, so it imports little.
package goosehook

import (
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// Table has the hooks that are installed.
var Table = hookinput.Table{
	EventField:        "event",
	ConversationField: "session_id",
	Events: hookinput.Events{
		{Name: "UserPromptSubmit", State: session.Running},
		{Name: "PreToolUse", State: session.Running},
		{Name: "PostToolUse", State: session.Running},
		{Name: "PostToolUseFailure", State: session.Running},
		{Name: "Stop", State: session.Done},
	},
}
