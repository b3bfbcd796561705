package copilot

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "────────\n❯ %s\n────────\n Interactive\n", map[string]string{
		"reconnecting": "running retrying",
		"approval":     "needs_approval", "subapproval": "needs_approval", "create": "needs_approval", "edit": "needs_approval",
		"plan": "needs_approval", "trust": "needs_approval",
		"question": "needs_input",
		"running":  "running", "background": "running", "shells": "running",
		"fresh": "idle|done|error", "done": "idle|done|error", "error": "idle|done|error", "interrupted": "idle|done|error",
		"vim": "idle|done|error", "menu": "", "rewind": "",
	})
}
