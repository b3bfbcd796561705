// Package task runs delegated tasks. Each has supervisors of its own, which own its processes
// and write its folder, so that it outlives the coordinator. The coordinator's [Runner] follows the folders.
package task

import (
	"fmt"
	"time"

	"agentdeck/core/session"
)

// Spec asks for a task.
type Spec struct {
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

// State is how a task stands.
type State string

// The states.
const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
	Stopped State = "stopped"
)

// Info is what is told of a task. What is not known is absent, and no text holds an escape sequence.
type Info struct {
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

	State State `json:"state"`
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
	// Refusals counts the tool calls that would have needed approval.
	Refusals int `json:"refusals"`

	// The rest may quote the agent, and so is never in a list.

	// Error says why it failed.
	Error string `json:"error,omitempty"`
	// Events are the latest, cut to a line each.
	Events []Event `json:"events,omitempty"`
	// Result is the last that the agent said. Only a request for it has it.
	Result string `json:"result,omitempty"`
	// Part says which of Parts that is, if a part was asked for.
	Part  int `json:"part,omitempty"`
	Parts int `json:"parts,omitempty"`
}

// Err is nil unless the task has ended without being done.
func (i Info) Err() error {
	switch i.State {
	case Failed:
		return fmt.Errorf("the task %s failed: %s", i.Name, i.Error)
	case Stopped:
		return fmt.Errorf("the task %s was stopped before it was done", i.Name)
	}
	return nil
}

// Event is a step of a task.
type Event struct {
	At time.Time `json:"at"`
	// Kind is text, tool, refused, error, or for what the CLI printed besides its stream, stdout or stderr.
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	Text string `json:"text,omitempty"`
}

// Cursor asks for a part of a task's log.
type Cursor struct {
	Name string `json:"name"`
	// From is zero, or an earlier answer's Next.
	From int64 `json:"from,omitempty"`
	// Wait holds the answer for a while, if the task runs and there is nothing new.
	Wait bool `json:"wait,omitempty"`
}

// Log is a part of a task's log.
type Log struct {
	Events []Event `json:"events"`
	Next   int64   `json:"next"`
	// Dropped is set if events before these were lost to the cap.
	Dropped bool `json:"dropped,omitempty"`
	// More is set if further events are there already, and Alive if they may yet come.
	More  bool `json:"more,omitempty"`
	Alive bool `json:"alive"`
}
