package cline

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "────────\n❯ %s\n────────\n mock-model\n shop\n", map[string]string{
		"approval": "needs_approval", "question": "needs_input", "running": "running", "queued": "running",
		"fresh": "idle|done|error", "done": "idle|done|error", "menu": "", "confirm": "",
	})
}

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval": ">Approve | Deny",
		"question": ">Red | Blue | ~Type a response...",
		"done":     "",
	})
}
