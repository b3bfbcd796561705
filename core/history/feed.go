package history

import (
	"sync"

	"agentdeck/core/wake"
)

// Feed hands transitions to one reader, in order and with none skipped.
// It holds all that the reader has yet to take, so the writer never waits.
type Feed struct {
	ready wake.Signal

	mu      sync.Mutex
	pending []Transition
}

// NewFeed returns an empty feed.
func NewFeed() *Feed { return &Feed{ready: wake.NewSignal()} }

// Put adds a transition.
func (f *Feed) Put(t Transition) {
	f.mu.Lock()
	f.pending = append(f.pending, t)
	f.mu.Unlock()
	f.ready.Notify()
}

// Ready receives when there may be something to take.
func (f *Feed) Ready() <-chan struct{} { return f.ready }

// Take returns the transitions since the last call, oldest first.
func (f *Feed) Take() []Transition {
	f.mu.Lock()
	defer f.mu.Unlock()
	taken := f.pending
	f.pending = nil
	return taken
}
