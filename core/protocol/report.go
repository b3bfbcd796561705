package protocol

import (
	"time"

	"agentdeck/core/session"
)

// SendReport gives the state of the agent that the calling process runs under.
var SendReport = Method[Report, None]{Op: "report"}

// Report is what one call of "agentdeck report" says. It holds no conversation text.
type Report struct {
	// Provider is the CLI that the caller speaks for, if it says.
	Provider string `json:"provider,omitempty"`
	// Hook is set for an integration's note, which the provider interprets.
	Hook bool `json:"hook,omitempty"`
	Note Note `json:"note"`
	// Label is the name that the caller's environment gives its agent.
	Label string `json:"label,omitempty"`
}

// Note is what is kept of a hook's input.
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
