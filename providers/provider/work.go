package provider

import (
	"slices"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
)

// EventKind says what an [Event] tells of.
type EventKind string

// The kinds of event.
const (
	Said    EventKind = "text"    // the agent's own words
	Called  EventKind = "tool"    // a tool call, with its command or path
	Refused EventKind = "refused" // a call that would have needed approval
	Erred   EventKind = "error"   // a failure, from which the CLI may yet recover
)

// Event is a step of a task. Its text is as the agent wrote it, escape sequences and all.
type Event struct {
	Kind EventKind
	Tool string
	Text string
}

// Work is what a run's output has said so far.
type Work struct {
	// Conversation is the CLI's own id for the task, where no [Accountant] gives it.
	Conversation string
	Model        string
	// Tokens and Cost stay zero unless the CLI gives them.
	Tokens session.Tokens
	Cost   float64
	Edits  Edits
	// Dir is what a relative path starts from.
	Dir string
	// Turns counts the model's replies to the main agent.
	Turns, Refusals int
	// Answer is the last that the main agent said.
	Answer string
	// Ended is set once the CLI has said how the task went, and Failure if that was badly.
	Ended   bool
	Failure string
	// Events are those that nobody has taken yet.
	Events []Event

	open []call
}

type call struct{ id, tool string }

// Say notes the main agent's words.
func (w *Work) Say(text string) {
	if text != "" {
		w.Answer = text
		w.Events = append(w.Events, Event{Kind: Said, Text: text})
	}
}

// Call notes the start of a tool call, with its arguments.
func (w *Work) Call(id, tool string, args gjson.Result) {
	const maxName = 60
	tool = session.Printable(tool, maxName)
	w.open = AppendRecent(w.open, call{id: id, tool: tool}) // a CLI may never close one
	w.Events = append(w.Events, Event{Kind: Called, Tool: tool, Text: subject(args)})
}

// subject returns the argument that says most about a call.
func subject(args gjson.Result) string {
	const maxSubject = 200
	for _, key := range []string{"command", "file_path", "filePath", "path", "pattern", "url", "query", "description"} {
		text := args.Get(key).Str
		if text != "" {
			return session.Printable(text, maxSubject)
		}
	}
	return ""
}

// Return notes the end of a call, and returns its tool if it was open.
func (w *Work) Return(id string) (tool string) {
	i := slices.IndexFunc(w.open, func(c call) bool { return c.id == id })
	if i >= 0 {
		tool = w.open[i].tool
		w.open = slices.Delete(w.open, i, i+1)
	}
	return tool
}

// Refuse notes that a call ended for want of approval.
func (w *Work) Refuse(id string) {
	w.Refusals++
	w.Events = append(w.Events, Event{Kind: Refused, Tool: w.Return(id)})
}

// Tool returns the tool of the newest open call, or "".
func (w *Work) Tool() string {
	if len(w.open) == 0 {
		return ""
	}
	return w.open[len(w.open)-1].tool
}

// Warn notes a failure that need not end the task.
func (w *Work) Warn(why string) { w.Events = append(w.Events, Event{Kind: Erred, Text: why}) }

// Succeed notes that the task went well, unless a later record says otherwise.
func (w *Work) Succeed() {
	w.Ended = true
	w.Failure = ""
	w.open = nil
}

// Fail notes that the task failed, unless a later record says otherwise.
func (w *Work) Fail(why string) {
	if why == "" {
		why = "the CLI gave no reason"
	}
	if why != w.Failure {
		w.Warn(why)
	}
	w.Ended = true
	w.Failure = why
	w.open = nil
}
