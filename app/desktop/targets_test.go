package desktop

import (
	"context"
	"testing"

	"agentdeck/core/protocol"
)

func TestARequestThatAClosingWindowTookGoesToTheNext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel() // so that a window which would wait returns
	r := newShowRequests()
	wants := func(window func(context.Context, protocol.None) (string, error), want string, waits bool) {
		t.Helper()
		if got, err := window(ended, protocol.None{}); got != want || waits != (err != nil) {
			t.Fatalf("the window got %q, %v", got, err)
		}
	}
	r.add("")
	first := r.follower()
	if r.unservedAfter(1) {
		t.Error("a window that fails to start would be started again and again")
	}
	wants(first, "", false)
	wants(first, "", true)

	r.add("robo-1")
	r.add("")
	wants(first, "robo-1", false) // and it closes
	if !r.unservedAfter(1) {
		t.Fatal("the request is lost")
	}
	second := r.follower()
	wants(second, "robo-1", false)
	wants(second, "", true)
	if r.unservedAfter(1) {
		t.Error("the window would open again once it is closed")
	}
	r.add("")
	wants(second, "", false)
}
