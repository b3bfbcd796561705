package qwen

import (
	"testing"

	"agentdeck/providers/provider/watchtest"
)

func FuzzTranscriptKeepsNothingOfItsInput(f *testing.F) {
	watchtest.AddRecorded(f, "qwen", ".jsonl")
	f.Fuzz(func(t *testing.T, records string) {
		kept := watchtest.Feed[transcript](t, records)
		kept.step()
		kept.title()
	})
}
