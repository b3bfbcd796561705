package cline

import (
	"testing"

	"github.com/tidwall/gjson"

	"agentdeck/providers/provider/watchtest"
)

func FuzzLogAndMessagesCountNoNegativeLines(f *testing.F) {
	watchtest.AddRecorded(f, "cline", "cline.log")
	watchtest.AddRecorded(f, "cline", ".messages.json")
	f.Fuzz(func(t *testing.T, text string) {
		watchtest.Feed[log](t, text)
		document := gjson.Parse(text)
		folded := foldMessages(document.Get("messages"), document)
		changes := folded.edits.Changes()
		if changes != nil && changes.Added != nil && (*changes.Added < 0 || *changes.Removed < 0) {
			t.Errorf("got +%d -%d", *changes.Added, *changes.Removed)
		}
	})
}
