package grok

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "  ╭──────╮\n  │ ❯ %s │\n  ╰──────╯\n\n  Shift+Tab:mode\n", map[string]string{
		"approval": "needs_approval", "question": "needs_input", "running": "running",
		"fresh": "idle|done|error", "done": "idle|done|error",
	})
}

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"question": ">Red | Blue | ~Type your answer here",
		"done":     "",
	})
}
