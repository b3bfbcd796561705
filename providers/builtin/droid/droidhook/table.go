// Package droidhook lists the hooks of Droid. It is linked into agentdeck-hook, so it imports little.
package droidhook

import (
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// Table has the hooks that are installed. Its Notification does not tell a dialog from a minute at rest.
var Table = hookinput.Table{
	EventField:        "hook_event_name",
	ConversationField: "session_id",
	Events: hookinput.Events{
		{Name: "UserPromptSubmit", State: session.Running},
		{Name: "PreToolUse", State: session.Running},
		{Name: "PostToolUse", State: session.Running},
		{Name: "Stop", State: session.Done},
	},
}
