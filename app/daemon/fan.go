package daemon

import (
	"context"

	"agentdeck/app/control"
	"agentdeck/app/dispatch"
	"agentdeck/app/queue"
	"agentdeck/app/sessionlock"
	"agentdeck/app/workspace"
	"agentdeck/core/session"
	"agentdeck/providers/discover"
	"agentdeck/providers/proc"
)

// fanAgents implements [fan.Agents].
type fanAgents struct {
	*workspace.Launcher
	discovery *discover.Discovery
	locks     *sessionlock.Locks
	queue     *queue.Queue
	control   *control.Controller
}

func (a fanAgents) CheckLaunch(ctx context.Context, l session.Launch, prompt string) error {
	provider, err := a.Launcher.CheckLaunch(ctx, l)
	if err != nil {
		return err
	}
	return a.discovery.CheckPrompt(&session.Session{ID: l.Starter, Place: session.Place{Provider: provider}}, prompt)
}

func (fanAgents) Alive(key session.Key) bool { return proc.Alive(key) }

func (fanAgents) Runs(pid int) bool { return proc.Exists(pid) }

func (a fanAgents) Prompts(id string) ([]session.Prompt, error) { return a.queue.Prompts(id) }

func (a fanAgents) Start(ctx context.Context, l session.Launch) error {
	in := session.Intent{Op: session.OpNew, Launch: l}
	unlock, err := a.locks.Lock(ctx, dispatch.OperationLock(in))
	if err != nil {
		return err
	}
	defer unlock()
	_, err = a.Launch(ctx, in)
	return err
}

func (a fanAgents) Enqueue(ctx context.Context, id, text string, clearFirst bool) error {
	return a.locks.With(ctx, id, func(s *session.Session) error {
		if clearFirst {
			_, _ = a.queue.Clear(s) // only the queueing's failure counts
		}
		_, err := a.queue.Add(ctx, s, text)
		return err
	})
}

func (a fanAgents) CloseSession(ctx context.Context, id string) error {
	return a.locks.With(ctx, id, func(s *session.Session) error {
		_, err := a.control.Close(ctx, s)
		return err
	})
}
