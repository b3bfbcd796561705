package session

import (
	"agentdeck/core/message"
)

// Reason says why a session has failed, or is blocked by a failure. It comes from
// a status code or an error type that the CLI gives, and never from the error's text.
type Reason string

// The reasons.
const (
	// ReasonLimit is a rate limit, a usage limit or an empty balance.
	ReasonLimit Reason = "limit"
	// ReasonAuth is a sign-in that is missing, has expired or was refused.
	ReasonAuth Reason = "auth"
	// ReasonOverloaded is a model's service that has no capacity.
	ReasonOverloaded Reason = "overloaded"
	// ReasonNetwork is a request that got no answer.
	ReasonNetwork Reason = "network"
	// ReasonContext is a conversation that is too long for the model.
	ReasonContext Reason = "context"
	// ReasonCrashed is a process that ended in mid-turn.
	ReasonCrashed Reason = "crashed"
	// ReasonOther is any other failure, or one of which the CLI gives only text.
	ReasonOther Reason = "other"
)

var reasonLabels = map[Reason]string{
	ReasonLimit:      message.Phrase("LIMIT"),
	ReasonAuth:       message.Phrase("SIGN IN"),
	ReasonOverloaded: message.Phrase("OVERLOADED"),
	ReasonNetwork:    message.Phrase("OFFLINE"),
	ReasonContext:    message.Phrase("CONTEXT FULL"),
	ReasonCrashed:    message.Phrase("CRASHED"),
}

// Label is the reason as the deck spells it, such as "SIGN IN". It is "" for [ReasonOther], and for none.
func (r Reason) Label() string { return reasonLabels[r] }

// In returns the reason that a session in the given state shows. An error always has one, a blocked
// session only if a failure blocks it, and no other state has any. An unknown word counts as [ReasonOther].
func (r Reason) In(state State) Reason {
	named := r.Label() != ""
	switch {
	case named && (state == Error || state.Blocked()):
		return r
	case state == Error:
		return ReasonOther
	}
	return ""
}

// ReasonOfStatus returns the reason for a model's request that failed with an HTTP status.
func ReasonOfStatus(status int64) Reason {
	switch status {
	case 401:
		return ReasonAuth
	case 402, 429:
		return ReasonLimit
	case 503, 529:
		return ReasonOverloaded
	}
	return ReasonOther
}
