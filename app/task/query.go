package task

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
)

// holdFor is how long an answer waits for news. A command gives up on the coordinator after 30 s.
const holdFor = 15 * time.Second

// Request is a caller's, about one task.
type Request struct {
	Name string
	By   session.Caller
	// Others refuses a caller who may not ask this about a task that it did not start.
	Others func(session.Caller) error
}

// open returns the task of a request that may be answered.
func (r *Runner) open(req Request) (*task, error) {
	t, err := r.find(req.Name)
	if err == nil && !r.startedBy(t, req.By) {
		err = req.Others(req.By)
	}
	return t, err
}

// find returns the task with that name, or else with that id on the deck.
func (r *Runner) find(name string) (*task, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.named(name)
	if s, err := r.Deck.Session(name); t == nil && err == nil && s.Host == session.Local {
		t = r.named(s.Task)
	}
	if t == nil {
		return nil, fmt.Errorf("no task %q; agentdeck delegate list lists them", name)
	}
	return t, nil
}

func (r *Runner) info(t *task) Info {
	now := r.look(t)
	i := now.Info
	if s := r.listed(now.Guard); s != nil {
		i.Session = s.ID
	}
	if now.over {
		i.PID, i.Activity = 0, ""
		return i
	}
	i.State, i.Alive, i.Ended, i.Error = Running, true, time.Time{}, ""
	i.Stalled = time.Since(i.Heard) >= r.Settings().Delegate.StallAfter.Duration
	return i
}

// listed returns the session that is p, or nil.
func (r *Runner) listed(p process) *session.Session {
	sessions := r.Deck.Status().Sessions
	if i := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == p.key() }); i >= 0 {
		return &sessions[i]
	}
	return nil
}

// List returns the tasks, oldest first, with nothing that quotes an agent.
func (r *Runner) List() []Info {
	r.mu.Lock()
	r.prune(time.Now())
	tasks := slices.Clone(r.tasks)
	r.mu.Unlock()
	infos := make([]Info, len(tasks))
	for i, t := range tasks {
		infos[i] = r.info(t)
		infos[i].Error, infos[i].Events = "", nil
	}
	return infos
}

// Status returns how a task stands.
func (r *Runner) Status(req Request) (Info, error) {
	t, err := r.open(req)
	if err != nil {
		return Info{}, err
	}
	return r.info(t), nil
}

// Wait is [Runner.Status] once the task is over, or after a while if it is not.
func (r *Runner) Wait(ctx context.Context, req Request) (Info, error) {
	t, err := r.open(req)
	if err != nil {
		return Info{}, err
	}
	r.await(ctx, t, holdFor, func(task) bool { return false })
	r.Deck.Flush()
	return r.info(t), nil
}

// await returns the task once it is over or as wanted, or else when the time is up.
func (r *Runner) await(ctx context.Context, t *task, within time.Duration, wanted func(task) bool) task {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for {
		now := r.look(t)
		if now.over || wanted(now) || ctx.Err() != nil {
			return now
		}
		select {
		case <-now.changed:
		case <-ctx.Done():
		}
	}
}

// Log returns a part of a task's log.
func (r *Runner) Log(ctx context.Context, req Request, c Cursor) (Log, error) {
	t, err := r.open(req)
	if err != nil {
		return Log{}, err
	}
	now := r.await(ctx, t, holdFor, func(now task) bool { return !c.Wait || now.Logged != c.From })
	l, err := readLog(t.folder, c.From, now.Logged)
	l.More, l.Alive = l.Next < now.Logged, !now.over
	return l, err
}

// startedBy takes all agents that cannot be identified for one.
func (r *Runner) startedBy(t *task, by session.Caller) bool {
	var caller process
	if s, err := r.Deck.Session(by.Session); err == nil {
		caller = processOf(s.Key)
	}
	now := r.look(t)
	if now.Unproven {
		now.Starter = process{}
	}
	return now.Person == by.Person && now.Starter == caller
}
