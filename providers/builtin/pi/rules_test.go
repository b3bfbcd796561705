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
		"running": "running", "retrying": "running",
		"fresh": rest, "done": rest, "denied": rest, "error": rest, "interrupted": rest,
		"trust": "needs_input", "tall": rest, "ruled": rest, "menu": "", "completions": "",
	})
}
