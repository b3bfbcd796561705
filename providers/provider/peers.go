package provider

import (
	"sync"

	"agentdeck/core/wake"
)

// Peers lets the watchers of one CLI tell each other what they hold, where its files name no process.
// Each watcher is known by its signal, which is notified when another's entry changes.
type Peers[T comparable] struct {
	mu      sync.Mutex // guards entries
	entries map[wake.Signal]entry[T]
}

type entry[T comparable] struct {
	home, dir string
	value     T
}

// Share sets a watcher's entry, and returns those of the others that have the same home and folder.
func (p *Peers[T]) Share(watcher wake.Signal, home, dir string, self T) (others []T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.entries == nil {
		p.entries = map[wake.Signal]entry[T]{}
	}
	own := entry[T]{home: home, dir: dir, value: self}
	changed := p.entries[watcher] != own
	p.entries[watcher] = own
	for signal, other := range p.entries {
		if signal == watcher || other.home != home || other.dir != dir {
			continue
		}
		others = append(others, other.value)
		if changed {
			signal.Notify()
		}
	}
	return others
}

// Leave removes a watcher's entry.
func (p *Peers[T]) Leave(watcher wake.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.entries, watcher)
}
