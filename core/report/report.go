// Package report is what a script, a hook or a status line tells AgentDeck about its agent.
package report

import (
	"time"

	"agentdeck/core/session"
)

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

// Final reports whether r can be the last report of a script.
func (r Report) Final() bool {
	ended := r.Note.States == session.SetOf(session.Done) || r.Note.States == session.SetOf(session.Error)
	return ended && !r.Hook
}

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
