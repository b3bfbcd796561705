package daemon

import (
	"context"
	"errors"

	"agentdeck/app/api"
	"agentdeck/app/task"
	"agentdeck/core/session"
)

// taskMethods answer for the delegated tasks.
func (d *daemon) taskMethods() []api.Handler {
	// ask is the request being answered, which needs the check unless the task is the caller's own.
	ask := func(ctx context.Context, name string, check func(session.Caller) error) task.Request {
		return task.Request{Name: name, By: api.CallerOf(ctx), Others: check}
	}
	return []api.Handler{
		api.TaskStart.Handle(func(ctx context.Context, spec task.Spec) (task.Info, error) {
			if d.Demo {
				return task.Info{}, errors.New("the demo runs no tasks")
			}
			by := api.CallerOf(ctx)
			if !by.Person && by.Session == "" {
				spec.For = d.settings.Load().Catalog.Asker(api.PeerPID(ctx), d.Status().Sessions)
			}
			return d.tasks.Start(ctx, by, spec)
		}),
		api.TaskList.Handle(func(context.Context, api.None) ([]task.Info, error) { return d.tasks.List(), nil }),
		api.TaskStatus.Handle(func(ctx context.Context, name string) (task.Info, error) {
			return d.tasks.Status(ask(ctx, name, api.ReadOthersTask))
		}),
		api.TaskWait.Handle(func(ctx context.Context, name string) (task.Info, error) {
			return d.tasks.Wait(ctx, ask(ctx, name, api.ReadOthersTask))
		}),
		api.TaskResult.Handle(func(ctx context.Context, s task.Selection) (task.Info, error) {
			return d.tasks.Result(ask(ctx, s.Name, api.ReadOthersTask), s.Part)
		}),
		api.TaskRead.Handle(func(ctx context.Context, receipt task.Receipt) (api.None, error) {
			return api.None{}, d.tasks.Acknowledge(ask(ctx, receipt.Name, api.ReadOthersTask), receipt)
		}),
		api.TaskLog.Handle(func(ctx context.Context, c task.Cursor) (task.Log, error) {
			return d.tasks.Log(ctx, ask(ctx, c.Name, api.ReadOthersTask), c)
		}),
		api.TaskStop.Handle(func(ctx context.Context, name string) (task.Info, error) {
			return d.tasks.Stop(ctx, ask(ctx, name, api.StopOthersTask))
		}),
	}
}
