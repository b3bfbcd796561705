package grok

import (
	"testing"
	"time"

	"agentdeck/providers/provider/watchtest"
)

func FuzzLogsKeepNothingOfTheirInput(f *testing.F) {
	watchtest.AddRecorded(f, "grok", ".jsonl")
	f.Fuzz(func(t *testing.T, records string) {
		c := newConversation("none", func() bool { return false })
		c.events = *watchtest.Feed[events](t, records)
		c.updates = *watchtest.Feed[updates](t, records)
		c.rewinds = *watchtest.Feed[rewinds](t, records)
		c.step(time.Now())
		c.facts()
	})
}
