package api

import (
	"agentdeck/app/task"
	"agentdeck/core/session"
)

// The methods for delegated tasks. Those that take a string take a task's name, or its id on the deck.
var (
	// TaskStart starts a task, and returns once its CLI runs.
	TaskStart = Method[task.Spec, task.Info]{"task_start"}
	// TaskList lists the tasks, with no text of theirs.
	TaskList = Method[None, []task.Info]{"task_list"}
	// TaskStatus says how a task stands, with its latest events.
	TaskStatus = Method[string, task.Info]{"task_status"}
	// TaskWait is TaskStatus once the task is over, or else after 15 s.
	TaskWait = Method[string, task.Info]{"task_wait"}
	// TaskResult returns the result of a task that is over. That the task failed is no error here: see [task.Info.Err].
	TaskResult = Method[task.Selection, task.Info]{"task_result"}
	// TaskRead says that a result has reached its reader. Until then it is unread.
	TaskRead = Method[task.Receipt, None]{"task_read"}
	// TaskLog returns a part of a task's log.
	TaskLog = Method[task.Cursor, task.Log]{"task_log"}
	// TaskStop ends a task, and returns once its processes have gone.
	TaskStop = Method[string, task.Info]{"task_stop"}
)

// ReadOthersTask refuses a caller who may not read a task that it did not start.
func ReadOthersTask(c session.Caller) error { return need{read, "read another's task"}.check(c) }

// StopOthersTask refuses a caller who may not stop a task that it did not start.
func StopOthersTask(c session.Caller) error { return need{write, "stop another's task"}.check(c) }
