package session

import (
	"strings"

	"agentdeck/core/message"
)

// maxRequest is the longest [Request] that is held, in bytes. Nobody scrolls through more.
const maxRequest = 64 << 10

// Request is a CLI's request for approval, which the inbox holds while the CLI's own dialog is open. Its text is only ever in memory.
type Request struct {
	// Text is all that would be allowed.
	Text string `json:"text"`
	// Rule says in words what [AllowAlways] adds, or is empty if the CLI offers none.
	Rule string `json:"rule,omitempty"`
	// Conversation is the CLI's id for the one that asks.
	Conversation string `json:"conversation,omitempty"`
	// Lingers is set if its sender is not told of an answer in the terminal.
	// It then ends when the session stops waiting, or starts to wait anew.
	Lingers bool `json:"lingers,omitempty"`
}

// Decision answers a [Request].
type Decision string

// The decisions.
const (
	AllowOnce   Decision = "once"
	AllowAlways Decision = "always"
	Deny        Decision = "deny"
)

// DecisionOf returns what an option of [Request.Peek] stands for. Options count from 1.
func DecisionOf(option int) Decision {
	switch option {
	case 1:
		return AllowOnce
	case 2:
		return AllowAlways
	}
	return Deny
}

// Peek returns the request as the inbox shows it, or why it cannot be shown whole.
func (r Request) Peek() (Peek, error) {
	text := strings.TrimSpace(PrintableLines(r.Text))
	if text == "" || len(r.Text)+len(r.Rule) > maxRequest {
		return Peek{}, message.New("request_not_shown", "the inbox cannot show all of this request")
	}
	rule := strings.TrimSpace(PrintableLines(r.Rule))
	options := []Option{
		{Label: "Allow once"},
		{Label: "Allow always", Rule: rule, Unavailable: rule == ""},
		{Label: "Deny"},
	}
	return Peek{Text: text, Question: true, Held: true, Options: options}, nil
}
