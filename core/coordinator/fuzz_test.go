package coordinator

import (
	"encoding/json"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

func FuzzAFarSnapshotCanBeDrawn(f *testing.F) {
	f.Add([]byte(`{"sessions":[{"id":"a-1","pid":7,"state":"needs_input","title":"修\u001b","since":"0001-01-01T00:00:01Z",
		"tokens":{"input":9223372036854775807,"output":-1},"cost_usd":1e8,"changes":{"files":-1,"added":3},"context":{"used":9,"size":1},
		"limits":[{"window_minutes":-5,"used_percent":1e9}],"queued":-2}],"alerts":[{"session":"a-1","kind":"needs_input"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var sent protocol.Status
		if json.Unmarshal(data, &sent) != nil {
			return
		}
		far := sent.Domain().Snapshot
		b, h := sanitizer{host: "far", now: time.Now()}, new(host)
		sessions, err := b.sessions(&far)
		if err != nil {
			return
		}
		h.merge(b, sessions, far.Alerts)
		for _, s := range []*session.Snapshot{{Sessions: h.sessions}, {Sessions: h.sessions, Alerts: h.alerts}} {
			m, _, _ := deck.Model{}.Advance(s, b.now)
			m.Draw(new(screen.Frame), s, b.now)
			if _, err := json.Marshal(protocol.StatusOf(deck.Status{Snapshot: *s})); err != nil {
				t.Error(err)
			}
		}
		for _, s := range h.sessions {
			if s.PID != 0 || s.TmuxSocket != "" || s.Title != session.Printable(s.Title, maxTitle) {
				t.Errorf("admitted %+v", s)
			}
		}
	})
}
