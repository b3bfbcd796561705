package codex

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"command":  ">Yes, proceed (y) | Yes, and don't ask again for commands that start with `touch approved.txt` (p) | No, and tell Codex what to do differently (esc)",
		"edit":     ">Yes, proceed (y) | Yes, and don't ask again for these files (a) | No, and tell Codex what to do differently (esc)",
		"question": ">Red | Blue | None of the above",
		"trust":    ">Trust and continue | Back to Agent Command Center",
		"plan":     ">Yes, implement this plan | Yes, clear context and implement | No, stay in Plan mode",
		"login":    "",
		"fresh":    "",
	})
}
