package codex

import (
	"maps"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzNotificationsListOnlyDescribedThreadsAndChangeNoView(f *testing.F) {
	f.Add(`{"method":"thread/status/changed","emittedAtMs":1800000000000,"params":{"threadId":"a","status":{"type":"active","activeFlags":["waitingOnApproval"]}}}
		{"id":1,"method":"item/commandExecution/requestApproval","params":{"threadId":"a"}}
		{"method":"thread/started","params":{"thread":{"id":"c"}}}
		{"method":"thread/status/changed","params":{"threadId":"c","status":{"type":"notLoaded"}}}
		{"method":"thread/closed","params":{"threadId":"b"}}`)
	f.Fuzz(func(t *testing.T, messages string) {
		m := &mirror{link: &daemonLink{}, listed: true, entries: map[string]*entry{
			"a": {thread: thread{id: "a"}, described: true},
			"b": {thread: thread{id: "b", parent: "a"}, described: true},
		}}
		c := conn{notify: m.notified} // with no socket, so an answer would panic
		for message := range strings.Lines(messages) {
			shared := m.link.current().threads
			before := maps.Clone(shared)
			if c.receive(gjson.Parse(message)); !maps.Equal(shared, before) {
				t.Fatalf("a view changed from %+v to %+v", before, shared)
			}
			for id := range m.link.current().threads {
				if id != "a" && id != "b" {
					t.Fatalf("thread %q is listed before anything is known of it", id)
				}
			}
		}
	})
}
