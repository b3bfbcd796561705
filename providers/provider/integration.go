package provider

import (
	"time"

	"agentdeck/core/session"
)

// Integrator is a provider whose CLI can be set up to say more than its files do.
// A hook or status line runs "agentdeck report --hook NAME", and what the CLI's
// [Trim] makes of its input arrives in [Agent.Notes].
type Integrator interface {
	Integration(Site) Integration
}

// Site is where an integration is to go.
type Site struct {
	// Home is one of the CLI's own folders, and UserHome the user's.
	Home, UserHome string
	// Program is the path of this program.
	Program string
	// Getenv reads the user's variables.
	Getenv func(name string) string
}

// Integration is a change to one of the CLI's files. It sets one of Content, Hooks and StatusLine.
type Integration struct {
	// Adds says what the user gains, such as "live cost".
	Adds string
	// Then says what to do once it is installed, if anything.
	Then string
	Path string
	// Content is a whole file that is ours. It must contain [Mark].
	Content []byte
	// Hooks names events in the "hooks" object of a JSON settings file.
	Hooks []string
	// StatusLine chains the "statusLine" command of a JSON settings file.
	StatusLine bool
	// HookName, if the CLI takes one, is what it shows in place of a running hook's command.
	HookName string
	// PowerShell is set if that, and no POSIX shell, runs the CLI's hooks on Windows.
	PowerShell bool
	// Also are changes to other files, for other versions of the CLI.
	Also []Integration
}

// Mark tells a file of ours from another's of the same name.
const Mark = "Installed by agentdeck"

// Note is all that leaves the process of a hook. No field may hold conversation text.
type Note struct {
	// Event is the CLI's own name for what happened.
	Event string `json:"event,omitempty"`
	// Conversation is the CLI's id for what the session shows, and Transcript its file.
	Conversation string `json:"conversation,omitempty"`
	Transcript   string `json:"transcript,omitempty"`

	States session.StateSet `json:"states,omitempty"`
	Tool   string           `json:"tool,omitempty"`

	CostUSD *float64         `json:"cost_usd,omitempty"`
	Context *session.Context `json:"context,omitempty"`
	Limits  []session.Limit  `json:"limits,omitempty"`

	// At is when it happened. It defaults to when the report was made.
	At time.Time `json:"at,omitzero"`
}

// Claim returns the note's states as a one-off report.
func (n Note) Claim() session.Claim {
	return session.Claim{Source: session.Report, States: n.States, Tool: n.Tool, At: n.At, Once: true, Why: "hook " + n.Event}
}
