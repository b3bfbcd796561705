package protocol

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// The methods for delegated tasks. Those that take a string take a task's name, or its id on the deck.
var (
	// TaskStart starts a task, and returns once its CLI runs.
	TaskStart = Method[TaskSpec, TaskInfo]{Op: "task_start"}
	// TaskDefault returns the provider or profile that does a task which names none. It is empty if there is none.
	TaskDefault = Method[None, string]{Op: "task_default"}
	// TaskList lists the tasks, with no text of theirs.
	TaskList = Method[None, []TaskInfo]{Op: "task_list"}
	// TaskStatus says how a task stands, with its latest events.
	TaskStatus = Method[string, TaskInfo]{Op: "task_status"}
	// TaskWait is TaskStatus once the task is over, or else after 15 s.
	TaskWait = Method[string, TaskInfo]{Op: "task_wait", Wait: Wait{Retry: RetryAfterRestart}}
	// TaskResult returns the result of a task that is over. That the task failed is no error here: see [TaskInfo.Err].
	TaskResult = Method[TaskSelection, TaskInfo]{Op: "task_result"}
	// TaskRead says that a result has reached its reader. Until then it is unread.
	TaskRead = Method[TaskReceipt, None]{Op: "task_read"}
	// TaskLog returns a part of a task's log.
	TaskLog = Method[TaskCursor, TaskLogPart]{Op: "task_log", Wait: Wait{Retry: RetryAfterRestart}}
	// TaskStop ends a task, and returns once its processes have gone.
	TaskStop = Method[string, TaskInfo]{Op: "task_stop"}
)

// TaskSpec asks for a task.
type TaskSpec struct {
	// Name is the next of task-1, task-2 and so on unless it is set, and Provider the config's default.
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Prompt   string `json:"prompt"`
	// Dir is absolute.
	Dir string `json:"dir"`
	// Env is the caller's environment, as NAME=value. It is never written down. Of an agent's, only the locale is used.
	Env []string `json:"env"`
	// Mode is SAFE unless it is set. Confirmed is set once the person has said yes to AUTO.
	Mode      session.Mode `json:"mode,omitempty"`
	Confirmed bool         `json:"confirmed,omitempty"`
	// MaxTurns and Tools bound the task, unless they are zero.
	MaxTurns int      `json:"max_turns,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	// Timeout is such as "90s". With none, it is the config's.
	Timeout string `json:"timeout,omitempty"`
	// For is the session that an unidentified caller says it runs for, which gets the notice and nothing else.
	For string `json:"-"`
}

// TaskState is how a task stands.
type TaskState string

// The states.
const (
	TaskRunning TaskState = "running"
	TaskDone    TaskState = "done"
	TaskFailed  TaskState = "failed"
	TaskStopped TaskState = "stopped"
)

// TaskInfo is what is told of a task. What is not known is absent, and no text holds an escape sequence.
type TaskInfo struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	// Session is the task's id on the deck, while it is listed there.
	Session string       `json:"session,omitempty"`
	Dir     string       `json:"dir"`
	Mode    session.Mode `json:"mode"`
	// StartedBy is "the person", a session's id, or "an unidentified agent".
	StartedBy string `json:"started_by"`
	// Notice is set in the answer to a start, if the agent that asked will be told of the end.
	Notice bool `json:"notice,omitempty"`
	// WillRefuse has, in the answer to a start, those of its Tools that need an approval which SAFE cannot give.
	WillRefuse []string `json:"will_refuse,omitempty"`

	State TaskState `json:"state"`
	// Reason is set if it has failed.
	Reason session.Reason `json:"reason,omitempty"`
	// Alive is set until the task's last process has gone. PID is the CLI's, for as long.
	Alive bool `json:"alive"`
	PID   int  `json:"pid,omitempty"`

	Started time.Time `json:"started"`
	// Deadline is when the watchdog ends it.
	Deadline time.Time `json:"deadline"`
	Ended    time.Time `json:"ended,omitzero"`
	// Heard is when the CLI last printed more than a heartbeat, or else started. Stalled is set if it runs, and that is long ago.
	Heard   time.Time `json:"last_output"`
	Stalled bool      `json:"stalled,omitempty"`

	// Activity is the name of the tool that runs.
	Activity string           `json:"activity,omitempty"`
	Model    string           `json:"model,omitempty"`
	Tokens   *session.Tokens  `json:"tokens,omitempty"`
	CostUSD  *float64         `json:"cost_usd,omitempty"`
	Changes  *session.Changes `json:"changes,omitempty"`
	Turns    int              `json:"turns,omitempty"`
	// Refusals counts the tool calls that would have needed approval. It is nil if the CLI does not tell.
	Refusals *int `json:"refusals,omitempty"`

	// The rest may quote the agent, and so is never in a list.

	// Error says why it failed.
	Error string `json:"error,omitempty"`
	// Events are the latest, cut to a line each.
	Events []TaskEvent `json:"events,omitempty"`
	// Result is the last that the agent said. Only a request for it has it.
	Result string `json:"result,omitempty"`
	// Part says which of Parts that is, if a part was asked for.
	Part  int `json:"part,omitempty"`
	Parts int `json:"parts,omitempty"`
}

// Err is nil unless the task has ended without being done.
func (i TaskInfo) Err() error {
	switch i.State {
	case TaskFailed:
		return message.New("task_failed", "the task {task} failed: {detail}", i.Name, i.Error)
	case TaskStopped:
		return message.New("task_was_stopped", "the task {task} was stopped before it was done", i.Name)
	}
	return nil
}

// Warning says which of the task's tools will be refused, and what to do. It is empty if none will.
func (i TaskInfo) Warning() string {
	if len(i.WillRefuse) == 0 {
		return ""
	}
	return "Warning: SAFE will refuse each use of " + strings.Join(i.WillRefuse, ", ") + " that needs approval. " +
		"The user can allow tools under delegate.allow." + i.Provider + " in AgentDeck's config."
}

// TaskEvent is a step of a task.
type TaskEvent struct {
	At time.Time `json:"at"`
	// Kind is text, tool, refused, error, or for what the CLI printed besides its stream, stdout or stderr.
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	Text string `json:"text,omitempty"`
}

// TaskCursor asks for a part of a task's log.
type TaskCursor struct {
	Name string `json:"name"`
	// From is zero, or an earlier answer's Next.
	From int64 `json:"from,omitempty"`
	// Wait holds the answer for a while, if the task runs and there is nothing new.
	Wait bool `json:"wait,omitempty"`
}

// TaskLogPart is a part of a task's log.
type TaskLogPart struct {
	Events []TaskEvent `json:"events"`
	Next   int64       `json:"next"`
	// Dropped is set if events before these were lost to the cap.
	Dropped bool `json:"dropped,omitempty"`
	// More is set if further events are there already, and Alive if they may yet come.
	More  bool `json:"more,omitempty"`
	Alive bool `json:"alive"`
}

// TaskSelection asks for a task's result.
type TaskSelection struct {
	Name string `json:"name"`
	// Part counts from 1, and is zero for the whole.
	Part int `json:"part,omitempty"`
}

// UnmarshalJSON also takes a name alone, as the other requests about a task do.
func (s *TaskSelection) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &s.Name)
	}
	type fields TaskSelection
	return json.Unmarshal(data, (*fields)(s))
}

// TaskReceipt says that a result, or a part of one, has reached its reader.
type TaskReceipt struct {
	Name string `json:"name"`
	// Started tells the task from a later one of its name.
	Started time.Time `json:"started"`
	Part    int       `json:"part,omitempty"`
	Parts   int       `json:"parts,omitempty"`
}

// Receipt returns the one for an answer that holds a result.
func (i TaskInfo) Receipt() TaskReceipt {
	return TaskReceipt{Name: i.Name, Started: i.Started, Part: i.Part, Parts: i.Parts}
}
