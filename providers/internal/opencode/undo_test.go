package opencode

import (
	"fmt"
	"testing"
)

func TestWhatWasUndoneBeforeAgentDeckLookedStaysSpent(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.exec(`CREATE TABLE event (aggregate_id, seq INTEGER PRIMARY KEY, type, data)`)
	event := func(kind, data string) {
		f.exec(`INSERT INTO event (aggregate_id, type, data) VALUES (?, ?, ?)`, f.id, kind, data)
	}
	const paid = `"cost":0.25,"tokens":{"input":800,"output":40,"reasoning":10,"cache":{"read":200,"write":10}}`
	for id, created := range map[string]int64{"kept": f.tick(), "undone": f.tick(), "copied": 1} {
		for _, usage := range []string{`"cost":0`, paid, paid} {
			event("message.updated.1", fmt.Sprintf(`{"info":{"id":%q,"time":{"created":%d},%s}}`, id, created, usage))
		}
		if id != "kept" {
			event("message.removed.1", fmt.Sprintf(`{"messageID":%q}`, id))
		}
	}
	f.w.held = nil // as when AgentDeck starts again
	f.WantReplies(2)
	if *f.Facts.CostUSD != 0.5 {
		t.Errorf("the cost is %v", *f.Facts.CostUSD)
	}
}
