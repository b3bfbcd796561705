package gemini

import (
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), nil, map[string]string{
		"command":  ">Allow once | Allow for this session | No, suggest changes (esc)",
		"edit":     ">Allow once | Allow for this session | ~Modify with external editor | No, suggest changes (esc)",
		"question": ">Red | Blue | ~Enter a custom value",
		"trust":    ">Trust folder (g) | Trust parent folder (home) | Don't trust",
		"login":    "",
		"fresh":    "",
	})
}
