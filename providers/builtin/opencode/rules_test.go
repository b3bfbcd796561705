package opencode

import (
	"os"
	"testing"

	"agentdeck/providers/rules/rulestest"
)

const rest = "idle|done|error"

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "  ┃\n  ┃  %s\n  ┃  Build\n  ╹▀▀▀▀▀▀▀▀\n   ~/shop  ctrl+p commands\n", map[string]string{
		"reconnecting": "running retrying",
		"approval":     "needs_approval", "always": "needs_approval", "subapproval": "needs_approval", "subreject": "needs_approval",
		"question": "needs_input",
		"running":  "running", "again": "running",
		"fresh": rest, "done": rest, "denied": rest, "error": rest, "interrupted": rest, "menu": rest,
	})
}

func TestSidebarChangesNoState(t *testing.T) {
	for name, want := range map[string]string{"approval": "needs_approval", "question": "needs_input", "running": "running", "done": rest} {
		capture, err := os.ReadFile("testdata/screens/" + name + "-180.txt")
		if got := New().Rules().ReadScreen(string(capture)).States.String(); got != want {
			t.Errorf("%s: got %q: %v", name, got, err)
		}
	}
}
