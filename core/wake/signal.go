// Package wake says when a sleeping goroutine runs next: on a [Signal], or after a [Backoff].
package wake

// Signal tells one goroutine that there is something to do. Receive from it to wait.
// Notifications that come while the goroutine is busy count as one.
type Signal chan struct{}

// NewSignal returns a signal with no notification pending.
func NewSignal() Signal { return make(Signal, 1) }

// Notify wakes the receiver, now or when it next waits. It never blocks.
func (s Signal) Notify() {
	select {
	case s <- struct{}{}:
	default:
	}
}
