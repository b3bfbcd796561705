package coordinator

import (
	"context"
	"sync"
)

// turns lets one goroutine at a time act on each session, in the order in which they asked.
type turns struct {
	mu   sync.Mutex
	last map[string]chan struct{} // of the newest in each line; closed on release
}

// take waits for those ahead in the line, and returns what releases the turn. If ctx ends first, it gives up its place.
func (t *turns) take(ctx context.Context, line string) (func(), error) {
	mine := make(chan struct{})
	t.mu.Lock()
	if t.last == nil {
		t.last = map[string]chan struct{}{}
	}
	ahead := t.last[line]
	t.last[line] = mine
	t.mu.Unlock()

	release := func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.last[line] == mine {
			delete(t.last, line)
		}
		close(mine)
	}
	if ahead != nil {
		select {
		case <-ahead:
		case <-ctx.Done():
			go func() { // those behind must still wait for the one ahead
				<-ahead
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
