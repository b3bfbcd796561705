package task

import (
	"context"
	"fmt"
	"time"

	"agentdeck/providers"
)

// stopWithin is how long the supervisors have to end a task, before they are killed and the coordinator does it.
const stopWithin = exitWithin + killWithin + 2*time.Second

// Stop ends a task's processes, and takes it off the deck. One that had ended keeps its state.
func (r *Runner) Stop(ctx context.Context, req Request) (Info, error) {
	t, err := r.open(req)
	if err != nil {
		return Info{}, err
	}
	if r.startedBy(t, req.By) { // which then needs no notice
		r.edit(t, func() { t.Told = true })
	}
	if err := r.stop(ctx, t); err != nil {
		return Info{}, err
	}
	r.dismiss(t)
	return r.info(t), nil
}

func (r *Runner) stop(ctx context.Context, t *task) error {
	r.edit(t, func() { t.stopping = true })
	if now := r.look(t); !now.over {
		_ = providers.End(ctx, stopWithin, now.Guard.key(), now.Supervisor.key()) // the wait tells
	}
	if now := r.await(ctx, t, holdFor, func(task) bool { return false }); !now.over {
		return fmt.Errorf("the task %s was told to stop, but its process %d still runs", now.Name, now.Guard.PID)
	}
	return nil
}

// dismiss takes a task that is over off the deck.
func (r *Runner) dismiss(t *task) {
	r.edit(t, func() { t.Seen = true })
	r.Deck.Flush()
}

// stopOffspring stops the tasks that an ended one started, so that no chain of them outlasts the first one's timeout.
func (r *Runner) stopOffspring(starter process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tasks {
		if t.Starter == starter && !t.over {
			r.group.Go(func() { _ = r.stop(r.life, t) }) // if that fails, it stays listed as running
		}
	}
}
