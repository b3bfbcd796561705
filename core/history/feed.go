package history

import (
	"slices"
	"sync"

	"agentdeck/core/wake"
)

// Feed hands transitions to one reader, in order and with none skipped.
// It holds all that the reader has yet to take, so the writer never waits.
type Feed struct {
	ready wake.Signal

	mu      sync.Mutex
	pending []Transition
	// progress comes after pending, and has at most one transition for each session.
	progress []Transition
}

// NewFeed returns an empty feed.
func NewFeed() *Feed { return &Feed{ready: wake.NewSignal()} }

// Put adds a transition.
func (f *Feed) Put(t Transition) {
	f.mu.Lock()
	f.settleProgress()
	f.pending = append(f.pending, t)
	f.mu.Unlock()
	f.ready.Notify()
}

// putProgress adds a transition that only raises the totals of the session's last one. It wakes
// nobody, and takes the place of an earlier such transition that the reader has not taken.
func (f *Feed) putProgress(t Transition) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.progress = slices.DeleteFunc(f.progress, func(earlier Transition) bool { return earlier.Session.Key == t.Session.Key })
	f.progress = append(f.progress, t)
}

func (f *Feed) settleProgress() {
	f.pending = append(f.pending, f.progress...)
	f.progress = nil
}

// Ready receives when there may be something to take.
func (f *Feed) Ready() <-chan struct{} { return f.ready }

// Take returns the transitions since the last call, oldest first.
func (f *Feed) Take() []Transition {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.settleProgress()
	taken := f.pending
	f.pending = nil
	return taken
}
