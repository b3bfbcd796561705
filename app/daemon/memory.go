package daemon

import (
	"context"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/providers/proc"
)

// The wait before a store that could not be written is tried again grows from the first to the last.
const firstRetry, lastRetry = 100 * time.Millisecond, 5 * time.Second

// recall opens the store and returns what the last run left.
func (d *daemon) recall() (m coordinator.Memory, err error) {
	if d.store, err = store.Open(d.Paths.Store()); err != nil {
		return m, err
	}
	m, saved, err := d.store.Recall()
	if err == nil {
		d.approvals, err = loadApprovals(d.store, d.Config)
	}
	if err != nil {
		d.store.Close()
		return m, err
	}
	for i := range m.Seats {
		switch s := &m.Seats[i]; {
		case proc.Alive(s.Key): // its number waits until it is found again
			s.Left = time.Now()
		case s.Left.IsZero():
			s.Left = saved
		}
	}
	return m, nil
}

func (d *daemon) save(m coordinator.Memory) error { return d.store.Remember(m, time.Now()) }

// remember has the store follow the coordinator until ctx ends.
func (d *daemon) remember(ctx context.Context) {
	for m, err := range d.Memories(ctx) {
		if err != nil {
			return
		}
		if err = d.save(m); err == nil {
			continue
		}
		d.problem("store", err)
		for wait := firstRetry; err != nil; wait = min(2*wait, lastRetry) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
				err = d.save(d.Memory())
			}
		}
		d.problem("store", nil)
	}
}
