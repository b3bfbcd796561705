package kimi

import (
	"testing"
	"time"

	"agentdeck/core/turn"
	"agentdeck/providers/provider/watchtest"
)

func FuzzWireKeepsNothingOfItsInput(f *testing.F) {
	watchtest.AddRecorded(f, "kimi", "wire.jsonl")
	f.Fuzz(func(t *testing.T, records string) {
		a := agent{wire: *watchtest.Feed[wire](t, records)}
		a.decide(turn.Context{}, time.Now())
	})
}
