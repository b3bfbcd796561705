package daemon

import (
	"context"
	"errors"

	"agentdeck/app/dispatch"
	"agentdeck/app/server"
	"agentdeck/app/task"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
)

// taskMethods answer for the delegated tasks.
func (d *daemon) taskMethods() []server.Handler {
	// ask is the request being answered, which needs the check unless the task is the caller's own.
	ask := func(ctx context.Context, name string, check func(session.Caller) error) task.Request {
		return task.Request{Name: name, By: dispatch.CallerOf(ctx), Others: check}
	}
	return []server.Handler{
		server.Handle(protocol.TaskStart, func(ctx context.Context, spec protocol.TaskSpec) (protocol.TaskInfo, error) {
			if d.Demo {
				return protocol.TaskInfo{}, errors.New("the demo runs no tasks")
			}
			by := dispatch.CallerOf(ctx)
			if !by.Person && by.Session == "" {
				spec.For = caller.Asker(d.settings.Load().Catalog, server.PeerPID(ctx), d.deck.Status().Sessions)
			}
			return d.tasks.Start(ctx, by, spec)
		}),
		server.Handle(protocol.TaskList, func(context.Context, protocol.None) ([]protocol.TaskInfo, error) { return d.tasks.List(), nil }),
		server.Handle(protocol.TaskStatus, func(ctx context.Context, name string) (protocol.TaskInfo, error) {
			return d.tasks.Status(ask(ctx, name, dispatch.ReadOthersTask))
		}),
		server.Handle(protocol.TaskWait, func(ctx context.Context, name string) (protocol.TaskInfo, error) {
			return d.tasks.Wait(ctx, ask(ctx, name, dispatch.ReadOthersTask))
		}),
		server.Handle(protocol.TaskResult, func(ctx context.Context, s protocol.TaskSelection) (protocol.TaskInfo, error) {
			return d.tasks.Result(ask(ctx, s.Name, dispatch.ReadOthersTask), s.Part)
		}),
		server.Handle(protocol.TaskRead, func(ctx context.Context, receipt protocol.TaskReceipt) (protocol.None, error) {
			return protocol.None{}, d.tasks.Acknowledge(ask(ctx, receipt.Name, dispatch.ReadOthersTask), receipt)
		}),
		server.Handle(protocol.TaskLog, func(ctx context.Context, c protocol.TaskCursor) (protocol.TaskLogPart, error) {
			return d.tasks.Log(ctx, ask(ctx, c.Name, dispatch.ReadOthersTask), c)
		}),
		server.Handle(protocol.TaskStop, func(ctx context.Context, name string) (protocol.TaskInfo, error) {
			return d.tasks.Stop(ctx, ask(ctx, name, dispatch.StopOthersTask))
		}),
	}
}
