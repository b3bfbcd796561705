// Package cursorhook lists the hooks of Cursor's agent. It is linked into agentdeck-hook, so it imports little.
package cursorhook

import (
	"agentdeck/core/session"
	"agentdeck/providers/hookinput"
)

// Table has the hooks that are installed. None of them is one whose answer could approve a tool.
var Table = hookinput.Table{
	EventField:        "hook_event_name",
	ConversationField: "conversation_id",
	Events: hookinput.Events{
		{Name: "beforeSubmitPrompt", State: session.Running},
		{Name: "afterShellExecution", State: session.Running},
		{Name: "afterFileEdit", State: session.Running},
		{Name: "stop", State: session.Done},
	},
	OutcomeField: "status",
	Outcomes:     map[string]session.State{"completed": session.Done, "error": session.Error},
}
