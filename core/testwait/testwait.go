// Package testwait lets tests wait for a condition, in place of sleeping.
package testwait

import (
	"testing"
	"time"

	"agentdeck/core/wake"
)

// Timeout bounds every wait. It is long because a CLI starts slowly on a loaded machine.
const Timeout = 90 * time.Second

// Until fails the test unless done reports true within [Timeout].
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !Eventually(done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

// Eventually reports whether done reports true within [Timeout].
func Eventually(done func() bool) bool {
	deadline := time.Now().Add(Timeout)
	pauses := wake.NewBackoff(2*time.Millisecond, 100*time.Millisecond)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pauses.Next())
	}
	return true
}

// Next returns the channel's next value, and fails the test if none comes within [Timeout].
func Next[T any](t testing.TB, c <-chan T) T {
	t.Helper()
	var value T
	select {
	case value = <-c:
	case <-time.After(Timeout):
		t.Fatalf("no %T came", value)
	}
	return value
}
