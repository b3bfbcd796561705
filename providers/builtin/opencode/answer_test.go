package opencode

import (
	"regexp"
	"testing"

	"agentdeck/providers/rules/rulestest"
)

func TestDialogsAreReadByTheirOwnLabels(t *testing.T) {
	rulestest.Dialogs(t, New().Rules(), regexp.MustCompile(` Allow once | Cancel ?|2\. Blue`), map[string]string{
		"approval":    ">Allow once | Allow always | Reject",
		"subapproval": ">Allow once | Allow always | Reject",
		"always":      "Confirm | >Cancel",
		"question":    "Red | >Blue | ~Type your own answer",
		"subreject":   "",
		"done":        "",
	})
}
