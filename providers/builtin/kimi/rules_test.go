package kimi

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), " ╭──────╮\n │ > %s │\n ╰──────╯\n mock-model\n context: 0%%\n", map[string]string{
		"approval": "needs_approval", "question": "needs_input", "running": "running", "done": "idle|done|error", "menu": "",
	})
}

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval": ">Approve once | Approve for this session | Reject | ~Reject with feedback",
		"question": ">Red | Blue | ~Other",
		"done":     "",
	})
}
