package tail

import (
	"maps"
	"slices"
)

// Written tells which entries of watched folders have changed, so that a large folder
// need not be gone through. The zero value knows nothing: any of them may have.
type Written struct {
	// names are by the folder's path, as it was given to [Subscription.Watch].
	names map[string]map[string]bool
}

// Known reports whether [Written.In] leaves nothing out.
func (w Written) Known() bool { return w.names != nil }

// In returns the names of the folder's entries that have changed, in order.
func (w Written) In(folder string) []string { return slices.Sorted(maps.Keys(w.names[folder])) }

func (w Written) add(folder, name string) {
	if !w.Known() {
		return
	}
	if w.names[folder] == nil {
		w.names[folder] = map[string]bool{}
	}
	w.names[folder][name] = true
}

// TakeWritten returns what has changed since the last call. Call it before each read.
func (s *Subscription) TakeWritten() Written {
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	taken := s.written
	s.written = Written{names: map[string]map[string]bool{}}
	return taken
}

// notifyAll wakes the subscription to read everything again. It needs the watcher's lock.
func (s *Subscription) notifyAll() {
	s.written = Written{}
	s.C.Notify()
}

// wake is [Subscription.notifyAll] for one who does not hold the lock.
func (s *Subscription) wake() {
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	s.notifyAll()
}
