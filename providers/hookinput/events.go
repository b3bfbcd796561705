package hookinput

import (
	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
)

// Events are a CLI's hooks, each with the state that it means.
type Events []struct {
	Name  string
	State session.State
}

// Names lists the hooks to install.
func (events Events) Names() []string {
	names := make([]string, len(events))
	for i, e := range events {
		names[i] = e.Name
	}
	return names
}

// Apply returns the note with the state that its event means, and the tool that is about to run.
func (events Events) Apply(n report.Note, payload gjson.Result) report.Note {
	for _, e := range events {
		if e.Name == n.Event && e.State != session.Unknown {
			n.States = session.SetOf(e.State)
		}
	}
	if n.Event == "PreToolUse" || n.Event == "PermissionRequest" {
		n.Tool = payload.Get("tool_name").Str
	}
	return n
}
