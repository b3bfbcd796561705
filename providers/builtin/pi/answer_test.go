package pi

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"approval": ">Yes | No",
		"question": ">Red | Blue",
		"input":    "",
		"done":     "",
	})
}
