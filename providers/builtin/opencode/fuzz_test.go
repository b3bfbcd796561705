package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func FuzzLog(f *testing.F) {
	const start = "timestamp=2026-01-02T15:04:05Z level=INFO run=a message="
	f.Add(start + `"creating instance" directory="/shop"` + "\n" + start + "loop session.id=b step=0\n" + start + "asking id=per_c\n")
	path := filepath.Join(f.TempDir(), "log")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		l := runLog{path: path}
		l.started = time.Date(2026, 1, 2, 15, 4, 0, 0, time.UTC)
		if l.read("/shop"); l.offset != int64(len(text)+1) || l.run == "" && len(l.ours)+len(l.theirs) > 0 {
			t.Errorf("of %d bytes it made %+v", len(text)+1, l)
		}
	})
}

func FuzzEventsListASessionOnceAndChangeNoEarlierStatus(f *testing.F) {
	f.Add(`{"type":"session.status","properties":{"sessionID":"a","status":{"type":"busy"}}}
		{"type":"permission.asked","properties":{"sessionID":"a","id":"p"}}
		{"type":"question.asked","properties":{"sessionID":"a","id":"q"}}
		{"type":"permission.replied","properties":{"sessionID":"a","requestID":"p"}}
		{"type":"session.status","properties":{"sessionID":"b","status":{"ty`)
	f.Fuzz(func(t *testing.T, events string) {
		var s status
		for event := range strings.Lines(events) {
			before := fmt.Sprint(s)
			next, matters := s.with(gjson.Parse(event), 1)
			if fmt.Sprint(s) != before || !matters && fmt.Sprint(next) != before {
				t.Fatalf("%s became %v, and gave %v", before, s, next)
			}
			listed := map[string]bool{}
			for _, a := range next.Activities {
				listed[a.ID] = true
			}
			if s = next; len(listed) != len(s.Activities) {
				t.Fatalf("a session is twice in %v", s)
			}
		}
	})
}
