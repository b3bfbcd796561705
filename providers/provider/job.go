package provider

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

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
