// Package sessionlock lets one goroutine at a time act on each session, in the order in which they asked.
package sessionlock

import (
	"context"
	"sync"

	"agentdeck/core/session"
)

// Locks has a lock for each name. A session's lock is named by its id. It is safe for concurrent use.
type Locks struct {
	find func(id string) (*session.Session, error)

	mu     sync.Mutex
	newest map[string]chan struct{} // of the last to ask for each lock; closed when it unlocks
}

// New returns locks for the sessions that find knows.
func New(find func(id string) (*session.Session, error)) *Locks {
	return &Locks{find: find, newest: map[string]chan struct{}{}}
}

// With takes the session's lock, and calls f with the session as it is by then.
func (l *Locks) With(ctx context.Context, id string, f func(*session.Session) error) error {
	unlock, err := l.Lock(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := l.find(id)
	if err != nil {
		return err
	}
	return f(s)
}

// Lock waits for all who asked for the same name before. If ctx ends first, it gives up its place.
func (l *Locks) Lock(ctx context.Context, name string) (unlock func(), err error) {
	previous, release := l.join(name)
	if previous != nil {
		select {
		case <-previous:
		case <-ctx.Done():
			go func() { // those behind must still wait for the one ahead
				<-previous
				release()
			}()
			return nil, context.Cause(ctx)
		}
	}
	if ctx.Err() != nil {
		release()
		return nil, context.Cause(ctx)
	}
	return release, nil
}

// join adds a waiter. It returns the channel of the one before it, if there is one.
func (l *Locks) join(name string) (previous <-chan struct{}, release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	previous = l.newest[name]
	own := make(chan struct{})
	l.newest[name] = own
	return previous, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.newest[name] == own {
			delete(l.newest, name)
		}
		close(own)
	}
}
