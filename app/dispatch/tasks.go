package dispatch

import (
	"context"

	"agentdeck/app/task"
	"agentdeck/core/protocol"
)

// toRead is a request to read a task. The runner asks for the grant unless the caller started that task.
func toRead(ctx context.Context, name string) task.Request {
	return task.Request{Name: name, By: CallerOf(ctx), Others: need{grant: read, to: "read another's task"}.check}
}

func (d *Dispatcher) startTask(ctx context.Context, spec protocol.TaskSpec) (protocol.TaskInfo, error) {
	by := CallerOf(ctx)
	if !by.Person && by.Session == "" {
		spec.For = d.claimedSession(ctx)
	}
	return d.Tasks.Start(ctx, by, spec)
}

func (d *Dispatcher) defaultWorker(context.Context, protocol.None) (string, error) {
	return d.Settings().Delegate.Default, nil
}

func (d *Dispatcher) listTasks(context.Context, protocol.None) ([]protocol.TaskInfo, error) {
	return d.Tasks.List(), nil
}

func (d *Dispatcher) taskStatus(ctx context.Context, name string) (protocol.TaskInfo, error) {
	return d.Tasks.Status(toRead(ctx, name))
}

func (d *Dispatcher) awaitTask(ctx context.Context, name string) (protocol.TaskInfo, error) {
	return d.Tasks.Wait(ctx, toRead(ctx, name))
}

func (d *Dispatcher) taskResult(ctx context.Context, s protocol.TaskSelection) (protocol.TaskInfo, error) {
	if d.isDemo() {
		return d.Script.TaskResult(d.Deck.Status(), s.Name)
	}
	return d.Tasks.Result(toRead(ctx, s.Name), s.Part)
}

func (d *Dispatcher) markTaskRead(ctx context.Context, receipt protocol.TaskReceipt) (protocol.None, error) {
	return protocol.None{}, d.Tasks.Acknowledge(toRead(ctx, receipt.Name), receipt)
}

func (d *Dispatcher) taskLog(ctx context.Context, c protocol.TaskCursor) (protocol.TaskLogPart, error) {
	if d.isDemo() {
		return d.Script.TaskLog(ctx, d.Deck.Status(), c)
	}
	return d.Tasks.Log(ctx, toRead(ctx, c.Name), c)
}

func (d *Dispatcher) stopTask(ctx context.Context, name string) (protocol.TaskInfo, error) {
	others := need{grant: write, to: "stop another's task"}
	return d.Tasks.Stop(ctx, task.Request{Name: name, By: CallerOf(ctx), Others: others.check})
}
