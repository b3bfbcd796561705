// Package hooks lists the built-in CLIs that have hooks. It stands apart from the list in
// package builtin, since agentdeck-hook must not link the providers themselves.
package hooks

import (
	"agentdeck/providers/builtin/claude/claudehook"
	"agentdeck/providers/builtin/codebuddy/codebuddyhook"
	"agentdeck/providers/builtin/cursor/cursorhook"
	"agentdeck/providers/builtin/droid/droidhook"
	"agentdeck/providers/builtin/gemini/geminihook"
	"agentdeck/providers/builtin/goose/goosehook"
	"agentdeck/providers/hookinput"
)

// Trimmer returns what reads a CLI's hook input, or nil if it has no hooks.
func Trimmer(name string) hookinput.Trim {
	return map[string]hookinput.Trim{
		"claude":    claudehook.Trim,
		"codebuddy": codebuddyhook.Trim,
		"cursor":    cursorhook.Table.Trim,
		"droid":     droidhook.Table.Trim,
		"goose":     goosehook.Table.Trim,
		"gemini":    geminihook.Trim,
	}[name]
}

// ApprovalReader returns what reads a CLI's request for approval, or nil if its hooks make none. With no name, it is a script's.
func ApprovalReader(name string) hookinput.ReadApproval {
	return map[string]hookinput.ReadApproval{
		"":       hookinput.ScriptApproval,
		"claude": claudehook.ReadApproval,
	}[name]
}
