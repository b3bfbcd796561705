package session

import "agentdeck/core/message"

// Gap is a source of evidence that a live session should have, and lacks.
type Gap struct {
	Session string `json:"session"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	// ProblemDetail and FixDetail are the same two, with their codes and arguments.
	ProblemDetail message.Message `json:"problem_detail,omitzero"`
	FixDetail     message.Message `json:"fix_detail,omitzero"`
}
