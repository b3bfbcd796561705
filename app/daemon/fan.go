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

func (w fanAgents) CheckLaunch(ctx context.Context, l session.Launch, prompt string) error {
	provider, err := w.Launcher.CheckLaunch(ctx, l)
	if err != nil {
		return err
	}
	return w.discovery.CheckPrompt(&session.Session{ID: l.Starter, Place: session.Place{Provider: provider}}, prompt)
}

func (fanAgents) Alive(key session.Key) bool { return proc.Alive(key) }

func (fanAgents) Runs(pid int) bool { return proc.Exists(pid) }

func (w fanAgents) Prompts(id string) ([]session.Prompt, error) { return w.queue.Prompts(id) }

func (w fanAgents) Start(ctx context.Context, l session.Launch) error {
	in := session.Intent{Op: session.OpNew, Launch: l}
	unlock, err := w.locks.Lock(ctx, dispatch.OperationLock(in))
	if err != nil {
		return err
	}
	defer unlock()
	_, err = w.Launch(ctx, in)
	return err
}

func (w fanAgents) Enqueue(ctx context.Context, id, text string, clearFirst bool) error {
	return w.locks.With(ctx, id, func(s *session.Session) error {
		if clearFirst {
			_, _ = w.queue.Clear(s) // only the queueing's failure counts
		}
		_, err := w.queue.Add(ctx, s, text)
		return err
	})
}

func (w fanAgents) CloseSession(ctx context.Context, id string) error {
	return w.locks.With(ctx, id, func(s *session.Session) error {
		_, err := w.control.Close(ctx, s)
		return err
	})
}
