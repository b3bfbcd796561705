package pi

import (
	"strings"
	"testing"
	"time"

	"agentdeck/providers/provider/watchtest"
)

func FuzzTranscriptKeepsNothingOfItsInput(f *testing.F) {
	records := []string{prompt, calls("edit", `"path":"a"`), result(`,"details":{"diff":"+1 a"}`), failed, retry, finished}
	f.Add(watchtest.Stamp(strings.Join(records, "\n"), time.Now()), "2026-01-02T15-04-05-678Z_a.jsonl")
	f.Fuzz(func(t *testing.T, records, name string) {
		kept := watchtest.Feed[transcript](t, records)
		(&watcher{log: *kept}).verdict(nil, createdAt(name))
		kept.facts()
	})
}
