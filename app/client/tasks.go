package client

import (
	"context"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// AwaitTask returns a task once it has ended. It sits out a restart of AgentDeck, as tasks do.
func AwaitTask(ctx context.Context, c protocol.Caller, name string) (protocol.TaskInfo, error) {
	info, err := protocol.TaskStatus.Call(ctx, c, name)
	if err != nil {
		return info, err
	}
	return awaitEnd(ctx, c, info)
}

// AwaitTaskWithin is [AwaitTask], but fails if the task still runs after limit. The task carries on.
func AwaitTaskWithin(ctx context.Context, c protocol.Caller, name string, limit time.Duration) (protocol.TaskInfo, error) {
	// It is not a deadline, which a dial may notice before the context does.
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(limit, func() {
		cancel(message.New("task_wait_timed_out", "the task {task} is still running after {timeout}", name, limit))
	})
	defer timer.Stop()
	info, err := protocol.TaskStatus.Call(ctx, c, name) // even a limit of zero finds a task that has ended
	if err != nil {
		return info, err
	}
	return awaitEnd(limited, c, info)
}

func awaitEnd(ctx context.Context, c protocol.Caller, info protocol.TaskInfo) (protocol.TaskInfo, error) {
	for info.Alive {
		next, err := protocol.TaskWait.Call(ctx, c, info.Name)
		if err != nil && ctx.Err() != nil {
			return info, context.Cause(ctx)
		}
		if err != nil {
			return info, err
		}
		info = next
	}
	info.Events = nil
	return info, nil
}

// ReadTaskResult hands a finished task's result to deliver. The result stays unread unless that succeeds.
// That the task failed is no error here: see [protocol.TaskInfo.Err].
func ReadTaskResult(
	ctx context.Context, c protocol.Caller, wanted protocol.TaskSelection, deliver func(protocol.TaskInfo) error,
) (protocol.TaskInfo, error) {
	info, err := protocol.TaskResult.Call(ctx, c, wanted)
	if err != nil {
		return info, err
	}
	if err := deliver(info); err != nil {
		return info, err
	}
	if _, err := protocol.TaskRead.Call(ctx, c, info.Receipt()); err != nil {
		return info, message.New("task_not_marked_read", "cannot mark the result as read: {cause}", err)
	}
	return info, nil
}

// ReadTaskLog hands each part of a task's log to deliver, oldest first. With follow, it goes on until the task ends.
func ReadTaskLog(ctx context.Context, c protocol.Caller, name string, follow bool, deliver func(protocol.TaskLogPart) error) error {
	info, err := protocol.TaskStatus.Call(ctx, c, name) // an id on the deck may not last as long as the name
	if err != nil {
		return err
	}
	cursor := protocol.TaskCursor{Name: info.Name}
	for {
		part, err := protocol.TaskLog.Call(ctx, c, cursor)
		if err != nil {
			return err
		}
		if err := deliver(part); err != nil {
			return err
		}
		moreToCome := part.More || (follow && part.Alive)
		if !moreToCome {
			return nil
		}
		cursor.From = part.Next
		cursor.Wait = true
	}
}
