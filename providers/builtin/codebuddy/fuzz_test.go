package codebuddy

import (
	"testing"

	"agentdeck/providers/provider/watchtest"
)

func FuzzTranscriptKeepsNothingOfItsInput(f *testing.F) {
	const start = `{"timestamp":1,`
	f.Add(start + prompt + "}\n" + start + call + "}\n" + start + reply + "}\n" + `{"type":"ai-title","aiTitle":"a"}`)
	f.Fuzz(func(t *testing.T, records string) {
		watchtest.Feed[transcript](t, records)
	})
}
