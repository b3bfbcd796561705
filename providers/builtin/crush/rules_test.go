package crush

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestOnlyLiveScreensCountWideOrNarrow(t *testing.T) {
	rulestest.Screens(t, New().Rules(), "   > %.30s\n :::\n :::\n\n tab focus chat\n", map[string]string{
		"approval": "needs_approval", "running": "running", "fresh": "idle|done|error", "done": "idle|done|error", "menu": "",
	})
}

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval": ">Allow | Allow for Session | Deny",
		"done":     "",
	})
}
