package reporter

import (
	"encoding/json"
	"testing"
	"time"

	"agentdeck/providers/catalog"
)

func FuzzHookPayloads(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"Notification","notification_type":"ToolPermission","session_id":"a","tool_name":"b","timestamp":"2026-01-02T15:04:05Z"}`))
	f.Add([]byte(`{"session_id":"a","cost":{"total_cost_usd":1.5},"context_window":{"context_window_size":9},
		"rate_limits":{"five_hour":{"used_percentage":1,"resets_at":1800000000}}}`))
	f.Add([]byte(`{"cost":{"total_cost_usd":1e999},"rate_limits":{"five_hour":{"used_percentage":1,"resets_at":1800000000000}}}`))
	names := catalog.Builtin().Names()
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, name := range names {
			r, _ := Hook(name, payload, time.Now())
			if _, err := json.Marshal(r); err != nil {
				t.Errorf("the report of %s cannot be sent: %v", name, err)
			}
		}
	})
}
