package task

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/providers/proc"
)

// stopWithin is how long the supervisors have to end a task, before they are killed and the coordinator does it.
const stopWithin = exitWithin + killWithin + 2*time.Second

// Stop ends a task's processes, and takes it off the deck. One that had ended keeps its state.
func (r *Runner) Stop(ctx context.Context, req Request) (protocol.TaskInfo, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	if r.startedBy(t, req.By) { // a starter that stops its task needs no notice
		r.withdrawNotice(t)
	}
	if err := r.stop(ctx, t); err != nil {
		return protocol.TaskInfo{}, err
	}
	r.dismiss(t)
	return r.info(t), nil
}

// stop ends a task's supervisors, and waits until the task is over.
func (r *Runner) stop(ctx context.Context, t *task) error {
	r.update(t, func() { t.stopping = true })
	if current := r.snapshot(t); !current.over {
		_ = proc.End(ctx, stopWithin, current.Guard.key(), current.Supervisor.key()) // the wait below shows a failure
	}
	current := r.awaitEnd(ctx, t)
	if !current.over {
		return message.New("task_not_stopped", "the task {task} was told to stop, but its process {pid} still runs", current.Name, current.Guard.PID)
	}
	return nil
}

// dismiss takes a task that is over off the deck.
func (r *Runner) dismiss(t *task) {
	r.update(t, func() { t.Seen = true })
	r.options.Deck.Flush()
}

// stopSubtasks stops the tasks that an ended one started, so that no chain of them outlasts the first one's timeout.
func (r *Runner) stopSubtasks(starter process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tasks {
		if t.Starter == starter && !t.over {
			r.group.Go(func() { _ = r.stop(r.ctx, t) }) // if that fails, it stays listed as running
		}
	}
}
