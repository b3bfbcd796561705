package pi

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	const rest = "idle|done|error"
	rulestest.Screens(t, New().Rules(), "────────\n%s\n────────\n~/shop\n0.0%%/128k (auto)\n", map[string]string{
		"approval": "needs_approval",
		"question": "needs_input", "input": "needs_input", "editor": "needs_input",
		"running": "running", "retrying": "running retrying",
		"fresh": rest, "done": rest, "denied": rest, "error": rest, "interrupted": rest,
		"trust": "needs_input", "tall": rest, "ruled": rest, "menu": "", "completions": "",
	})
}

func TestAPageOfTheBugReportIsNoApproval(t *testing.T) {
	const screen = "────\n Include the session transcript?\n → Yes, include the transcript\n   No\n" +
		" ↑↓ navigate  enter select  escape/ctrl+c cancel\n────\n~/shop\n0.0%/128k (auto)\n"
	got := New().Rules().Read(screen, "")
	if got.Screen.States.String() != "needs_input" || !got.Shaped {
		t.Errorf("got %+v, want what may be the person's own menu", got)
	}
}
