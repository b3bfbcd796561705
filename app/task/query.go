package task

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// longPoll is how long an answer waits for news.
const longPoll = 15 * time.Second

// Request names a task, and the caller who asks about it.
type Request struct {
	Name string
	By   session.Caller
	// Others refuses a caller who may not ask this about a task that it did not start.
	Others func(session.Caller) error
}

// findAllowed returns the task of a request, if the caller may ask about it.
func (r *Runner) findAllowed(req Request) (*task, error) {
	t, err := r.find(req.Name)
	if err != nil {
		return nil, err
	}
	if r.startedBy(t, req.By) {
		return t, nil
	}
	return t, req.Others(req.By)
}

// find returns the task with that name, or else with that id on the deck.
func (r *Runner) find(name string) (*task, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t := r.named(name); t != nil {
		return t, nil
	}
	s, err := r.options.Deck.Session(name)
	if err == nil && s.Host == session.Local {
		if t := r.named(s.Task); t != nil {
			return t, nil
		}
	}
	return nil, message.New("no_task", "no task {task:q}; agentdeck delegate list lists them", name)
}

// awaitEnd returns a copy of the task once it is over, or else after [longPoll].
func (r *Runner) awaitEnd(ctx context.Context, t *task) task {
	return r.await(ctx, t, func(task) bool { return false })
}

// info returns what a caller is told of a task. It counts as running until its last process has gone.
func (r *Runner) info(t *task) protocol.TaskInfo {
	current := r.snapshot(t)
	i := current.TaskInfo
	if s := r.sessionOf(current.Guard); s != nil {
		i.Session = s.ID
	}
	if current.over {
		i.PID = 0
		i.Activity = ""
		return i
	}
	i.State = protocol.TaskRunning
	i.Alive = true
	i.Ended = time.Time{}
	i.Error = ""
	i.Reason = ""
	i.Stalled = time.Since(i.Heard) >= r.options.Settings().Delegate.StallAfter.Duration
	return i
}

// sessionOf returns the session that is p, or nil.
func (r *Runner) sessionOf(p process) *session.Session {
	if p == (process{}) {
		return nil
	}
	sessions := r.options.Deck.Status().Sessions
	if i := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == p.key() }); i >= 0 {
		return &sessions[i]
	}
	return nil
}

// List returns the tasks, oldest first, with nothing that quotes an agent.
func (r *Runner) List() []protocol.TaskInfo {
	r.mu.Lock()
	r.prune(time.Now())
	tasks := slices.Clone(r.tasks)
	r.mu.Unlock()
	infos := make([]protocol.TaskInfo, len(tasks))
	for i, t := range tasks {
		infos[i] = r.info(t)
		infos[i].Error = ""
		infos[i].Events = nil
	}
	return infos
}

// Status returns how a task stands.
func (r *Runner) Status(req Request) (protocol.TaskInfo, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	return r.info(t), nil
}

// Wait is [Runner.Status] once the task is over, or after a while if it is not.
func (r *Runner) Wait(ctx context.Context, req Request) (protocol.TaskInfo, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	if r.startedBy(t, req.By) {
		r.countWaiter(t, 1)
		defer r.countWaiter(t, -1)
	}
	r.awaitEnd(ctx, t)
	r.options.Deck.Flush()
	return r.info(t), nil
}

func (r *Runner) countWaiter(t *task, change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t.waiters += change
}

// await returns a copy of the task once it is over or as wanted, or else after [longPoll].
func (r *Runner) await(ctx context.Context, t *task, wanted func(task) bool) task {
	ctx, cancel := context.WithTimeout(ctx, longPoll)
	defer cancel()
	for {
		current := r.snapshot(t)
		if current.over || wanted(current) || ctx.Err() != nil {
			return current
		}
		select {
		case <-current.changed:
		case <-ctx.Done():
		}
	}
}

// Log returns a part of a task's log.
func (r *Runner) Log(ctx context.Context, req Request, c protocol.TaskCursor) (protocol.TaskLogPart, error) {
	t, err := r.findAllowed(req)
	if err != nil {
		return protocol.TaskLogPart{}, err
	}
	current := r.await(ctx, t, func(current task) bool { return !c.Wait || current.Logged != c.From })
	l, err := readLog(t.folder, c.From, current.Logged)
	l.More = l.Next < current.Logged
	l.Alive = !current.over
	return l, err
}

// startedBy reports whether a caller started the task. All agents that cannot be identified count as one caller.
func (r *Runner) startedBy(t *task, by session.Caller) bool {
	var caller process
	if s, err := r.options.Deck.Session(by.Session); err == nil {
		caller = processOf(s.Key)
	}
	current := r.snapshot(t)
	if current.Unproven {
		current.Starter = process{}
	}
	return current.Person == by.Person && current.Starter == caller
}
