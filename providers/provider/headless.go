package provider

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Headless is a provider whose CLI can do a task with no terminal, and tells of it in lines of JSON.
type Headless interface {
	// Invoke says how to start a job. It refuses a limit that the CLI cannot honour, and writes no file.
	Invoke(Job) (Invocation, error)
	// Decoder returns what reads one run's output, a record at a time.
	Decoder() Decoder
}

// Decoder reads the output of one run.
type Decoder interface {
	// Decode notes in w what a record says. It ignores one that it does not know.
	Decode(record gjson.Result, w *Work)
}

// Accountant is a [Decoder] whose CLI keeps numbers in its own files that its output lacks, or gives only at the end.
type Accountant interface {
	// Account catches up with those files, for a run in dir. What cannot be read is left out.
	Account(ctx context.Context, site Site, dir string) session.Facts
}

// CallReader is a [Decoder] whose output leaves out tool calls that the CLI's own files have.
type CallReader interface {
	ReadCalls(ctx context.Context, site Site) Calls
}

// FailureReader is a [Decoder] whose CLI gives a status or an error type with a failure.
type FailureReader interface {
	// Failure returns the reason for the latest failure that no reply has followed, or "".
	Failure() session.Reason
}

// Calls is what a run's output does not say of its tool calls.
type Calls struct {
	// Running names the tool that runs now, if any.
	Running string
	// Refused counts the calls that were refused, besides those in the output.
	Refused int
	// RefusalsUnknown is set if this version of the CLI leaves refused calls out of its output, and they cannot be counted.
	RefusalsUnknown bool
}

// Job is a task for a headless CLI.
type Job struct {
	// Provider, Major and Env are set by the recipe that runs it.
	Provider string
	// Major is the first number of the CLI's version, where its launch rule depends on that.
	Major string
	// Env is the CLI's environment.
	Env map[string]string

	Prompt string
	// Dir is the absolute folder that it works in.
	Dir string
	// Untrusted is set if an agent asks, which may have written anything there.
	// The CLI must then load none of the folder's settings, hooks, plugins or servers.
	Untrusted bool
	// Mode is SAFE unless it is AUTO.
	Mode session.Mode
	// MaxTurns bounds the model's replies, unless it is zero.
	MaxTurns int
	// Tools, if there are any, are the only ones that the model has.
	Tools []string
	// Allowed run without approval in SAFE. Both lists are in the CLI's own words.
	Allowed []string
	// Files is an absolute folder of the task's own, for the files that the CLI is to be given.
	Files string
}

// Invocation is how a CLI is started on a job.
type Invocation struct {
	// Args follow the program. They never hold the task.
	Args []string
	// Env, as NAME=value, goes after the job's environment.
	Env []string
	// JSON has variables that hold an object, and what to merge into the user's value of each.
	JSON map[string]string
	// Dir, if set, is where to start in place of the job's folder, for a CLI that always loads the settings of the folder that it starts in.
	Dir string
	// Stdin is all of the CLI's input.
	Stdin string
	// Files are contents by path, to be put in the job's folder of files.
	Files map[string][]byte
	// Refused has those of the job's tools that would ask for approval, and so are refused. [Job.Unallowed] finds them.
	Refused []string
}

// Unallowed returns those of the job's tools that SAFE will refuse. needs returns the entry of Allowed that
// a tool needs, or "" if it never asks. An entry with a pattern, as in "Bash(make)", counts too.
func (j Job) Unallowed(needs func(tool string) string) []string {
	if j.Mode == session.Auto {
		return nil
	}
	var refused []string
	for _, tool := range j.Tools {
		needed := needs(tool)
		allows := func(entry string) bool { return entry == needed || strings.HasPrefix(entry, needed+"(") }
		if needed != "" && !slices.ContainsFunc(j.Allowed, allows) {
			refused = append(refused, tool)
		}
	}
	return refused
}

// Cannot returns the refusal of a limit, named by its flag.
func (j Job) Cannot(flag string) error {
	return message.New("option_unsupported", "{provider} does not support {flag}; leave it out, or use another provider", j.Provider, flag)
}

// Text returns the prompt for a CLI that would take one for a command by its first character.
func (j Job) Text() string {
	if strings.IndexAny(strings.TrimSpace(j.Prompt), "/!") == 0 {
		return "Task:\n" + j.Prompt
	}
	return j.Prompt
}

// fileMention matches an @ that starts a word, and the space or the Chinese punctuation before it.
var fileMention = lazy.Regexp(`(^|[\s\v\pZ\x{FEFF}。、？！])@`)

// NamesFile reports whether the prompt has an @path, which some CLIs attach with no check of their permissions.
func (j Job) NamesFile() bool { return fileMention().MatchString(j.Prompt) }

// EscapedText is [Job.Text] with a backslash before each @path, for a CLI that has no other way to attach nothing.
func (j Job) EscapedText() string { return fileMention().ReplaceAllString(j.Text(), `$1\@`) }

// TextFromOutside returns the prompt for a CLI that is started outside the folder that it is to work in.
func (j Job) TextFromOutside() string {
	return fmt.Sprintf("Work in the folder %q, not in the current one. Paths in this task start from there.\n\n%s", j.Dir, j.Prompt)
}

// taskMark ends the id of a task's conversation, so that no watcher takes that for its own agent's.
const taskMark = "-a9e27dec7a5c"

// NewTaskID returns a UUID for a task's conversation.
func NewTaskID() string {
	var b [8]byte
	rand.Read(b[:])
	return fmt.Sprintf("%x-%x-40%x-80%x%s", b[:4], b[4:6], b[6:7], b[7:], taskMark)
}

// IsTaskID reports whether id came from [NewTaskID].
func IsTaskID(id string) bool { return strings.HasSuffix(id, taskMark) }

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

// maxOpen bounds the calls that are remembered, since a CLI may never close one.
const maxOpen = 64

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
	w.open = append(w.open[max(0, len(w.open)+1-maxOpen):], call{id: id, tool: tool})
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

// Tool returns that of the newest open call, or "".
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
