// Package provider is the contract between discovery and each CLI's own package.
package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// Provider knows one CLI. Its screen and title rules are applied for it.
type Provider interface {
	Rules() *rules.Set
	// Watch follows one agent's own files and sockets until ctx ends, which
	// happens when the process does. It posts report and transcript claims, and
	// facts; the key is filled in for it. What it posts, it must not change afterwards.
	// If it fails, its claims are withdrawn and it is called again later.
	Watch(ctx context.Context, a Agent, post func(session.Update)) error
}

// Agent is a running CLI.
type Agent struct {
	session.Key
	// InnerPID is the pid by which it knows itself, if it is in a container. See [Agent.OwnPID].
	InnerPID int
	// App is what shows it, if no terminal does.
	App     session.App
	Started time.Time
	Dir     string
	// Args may hold a prompt, so they must not be shown.
	Args []string
	// Env holds only the variables that the rules name.
	Env map[string]string
	// Home is the CLI's own folder, such as ~/.name. It is our path for that, also where a container has another.
	Home  string
	Files *tail.Watcher
	// Recalled is the conversation that an earlier run of AgentDeck last saw this process show, if any.
	Recalled string
	// Titles receives the pane's newest title when it changes. It may hold a prompt.
	Titles <-chan string
	// Redrawn receives when the pane has been read because it wrote.
	Redrawn <-chan struct{}
	// Active returns when the agent's screen last showed work or new output, and whether its screen is watched at all.
	Active func() (time.Time, bool)
	// Working is behind [Agent.ShowsWork]. It may be nil.
	Working func() bool
	// Notes receives what the CLI's integration says of this agent. Only Watch turns that into claims.
	Notes <-chan *report.Note
	// Heard, if not nil, is told whenever the integration proves to work.
	Heard func()
}

// HasScreen reports whether the agent's screen is read, so that its dialogs are seen there.
func (a Agent) HasScreen() bool {
	if a.Active == nil {
		return true
	}
	_, watched := a.Active()
	return watched
}

// ShowsWork reports whether the agent's screen showed work when it was last read. Redrawn tells of a change.
func (a Agent) ShowsWork() bool { return a.Working != nil && a.Working() }

// OwnPID is the pid that the agent writes into its files and their names. It is never one to signal.
func (a Agent) OwnPID() int { return cmp.Or(a.InnerPID, a.PID) }

// Option returns the value of the first of its options that has one of the names, and whether there is one.
func (a Agent) Option(names ...string) (value string, ok bool) {
	for i, arg := range a.Args {
		name, value, joined := strings.Cut(arg, "=")
		if !slices.Contains(names, name) {
			continue
		}
		if !joined && i+1 < len(a.Args) {
			value = a.Args[i+1]
		}
		return value, true
	}
	return "", false
}

// Finder is a provider whose own files or socket name its agents, so that they
// are found in a plain terminal too.
type Finder interface {
	// Find calls found with all of home's sessions whenever they change, until
	// ctx ends. The folder may not exist yet. If it fails, it is called again later.
	Find(ctx context.Context, home string, files *tail.Watcher, found func([]Found)) error
}

// Hosted is a provider whose CLI also runs inside editors and apps.
type Hosted interface {
	// App returns what shows a session of that home, or "" for a terminal.
	App(key session.Key, home string) session.App
}

// Immediate is a provider whose transcript shows a call that waits for approval as one that runs.
// Where no screen shows the dialog, the agent's processes then tell the two apart.
type Immediate interface {
	// ImmediateTools names the tools that, once allowed, at once either end or start a process below the agent's.
	ImmediateTools() []string
}

// Channel is a provider that can control a session with no keystrokes, while
// its facts say so. The conversation is the one in those facts. Neither method
// may ever answer a dialog: each refuses if the session is blocked by then.
type Channel interface {
	// Send starts a turn with text as the prompt. It refuses unless the session is at rest.
	Send(ctx context.Context, a Agent, conversation, text string) error
	// Interrupt ends the running turn and keeps the session.
	Interrupt(ctx context.Context, a Agent, conversation string) error
}

// ErrUntouched is wrapped by a [Channel] that failed before the CLI could have
// acted. After any other failure, nobody knows whether it did.
var ErrUntouched = message.New("nothing_sent", "nothing was sent")

// Untouched returns an error that reads as cause does, and wraps [ErrUntouched] too.
func Untouched(cause error) error { return untouched{error: cause} }

type untouched struct{ error }

// Unwrap gives the cause alone, so that it keeps its code.
func (u untouched) Unwrap() error { return u.error }

func (untouched) Is(target error) bool { return errors.Is(ErrUntouched, target) }

// Stopper is a provider whose turns outlive the agent's process.
type Stopper interface {
	// Stop ends the agent's turns, blocked ones included, and approves nothing.
	Stop(ctx context.Context, a Agent) error
}

// Found is a session that a [Finder] has proved alive. Those that are also in
// a pane count once, and a process below another agent does not count.
type Found struct {
	session.Key
	// Detached marks work that has no terminal, such as a turn that outlived its
	// pane. It ends when it is no longer found; other sessions end with their process.
	Detached bool
}
