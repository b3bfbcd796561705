package daemon

import (
	"context"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/wake"
	"agentdeck/providers/proc"
)

// loadMemory returns what the last run left.
func loadMemory(stored *store.Store) (coordinator.Memory, error) {
	m, saved, err := stored.Recall()
	if err != nil {
		return m, err
	}
	for i := range m.Records {
		r := &m.Records[i]
		switch {
		case proc.Alive(r.Key): // its number waits until it is found again
			r.Left = time.Now()
		case r.Left.IsZero():
			r.Left = saved
		}
	}
	return m, nil
}

// saveMemory has the store follow the coordinator until ctx ends.
func (d *daemon) saveMemory(ctx context.Context) {
	failing := false
	for _, err := range d.deck.Memories(ctx) {
		if err != nil {
			return
		}
		wake.Retry(ctx, func() error {
			err := d.store.Remember(d.deck.Memory(), time.Now())
			if failing != (err != nil) {
				failing = err != nil
				d.problem("store", err)
			}
			return err
		})
	}
}

func (d *daemon) showStoreProblems() {
	if d.store.SetAside != "" {
		d.problem("store set aside", message.New("store_set_aside", "the store was damaged; it is kept as {path}", d.store.SetAside))
	}
	d.problem("store copies", d.store.Unscrubbed)
}
