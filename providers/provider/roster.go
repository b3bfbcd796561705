package provider

import "sync"

// Roster lets the watchers of one CLI tell each other what they hold, where its files name no process.
// A watcher's seat is a channel with room for one, which receives when another's entry changes.
type Roster[T comparable] struct {
	mu      sync.Mutex // guards entries
	entries map[chan struct{}]entry[T]
}

type entry[T comparable] struct {
	home, dir string
	value     T
}

// Meet enters a watcher in its seat, and returns the others that have the same home and folder.
func (r *Roster[T]) Meet(seat chan struct{}, home, dir string, self T) (others []T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries == nil {
		r.entries = map[chan struct{}]entry[T]{}
	}
	changed := r.entries[seat] != entry[T]{home, dir, self}
	r.entries[seat] = entry[T]{home, dir, self}
	for its, other := range r.entries {
		if its != seat && other.home == home && other.dir == dir {
			others = append(others, other.value)
			if changed {
				Signal(its)
			}
		}
	}
	return others
}

// Leave gives up a seat.
func (r *Roster[T]) Leave(seat chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.entries, seat)
}
