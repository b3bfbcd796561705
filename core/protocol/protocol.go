// Package protocol defines what AgentDeck's processes say to each other: newline-delimited
// JSON requests and responses, and the typed operations that they carry. It does no I/O;
// app/client and app/server are its two ends, and docs/protocol.md describes it.
package protocol

import (
	"encoding/json"
	"errors"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
)

// Op names what a request asks for.
type Op string

// The operations on the deck itself. All others are a [Method].
const (
	OpStatus     Op = "status"
	OpPress      Op = "press"
	OpButtonDown Op = "button_down"
	OpButtonUp   Op = "button_up"
	// OpButtonHeld follows a timed [OpButtonDown]: see [deck.Held].
	OpButtonHeld Op = "button_held"
	// OpCancel takes back the request on the same connection that has the same id. It gets no response.
	OpCancel Op = "cancel"
)

// Request is one line from a client.
type Request struct {
	// ID, if not zero, comes back in each response to this request.
	ID    int    `json:"id,omitempty"`
	Token string `json:"token,omitempty"`
	Op    Op     `json:"op"`
	// Follow asks for the status again on each change, and NoFrame for the status without its picture.
	Follow  bool `json:"follow,omitempty"`
	NoFrame bool `json:"no_frame,omitempty"`
	// OmitSameStatus lets a frame come alone while the status is as it was last sent.
	OmitSameStatus bool `json:"omit_same_status,omitempty"`

	Button deck.Button `json:"button,omitempty"`
	Long   bool        `json:"long,omitempty"`
	// Cancel has a button come up with no effect.
	Cancel bool `json:"cancel,omitempty"`
	// At is when the button moved, if the client times its own presses.
	At time.Time `json:"at,omitzero"`

	Params json.RawMessage `json:"params,omitempty"`

	// Wait is for the client that sends the request.
	Wait Wait `json:"-"`
}

// Response is one line from the server.
type Response struct {
	ID int  `json:"id,omitempty"`
	OK bool `json:"ok"`
	// Error is the refusal in English, and Detail the same as a code with arguments.
	Error  string          `json:"error,omitempty"`
	Detail message.Message `json:"error_detail,omitzero"`
	// Quit tells a follower that the person has stopped AgentDeck.
	Quit bool `json:"quit,omitempty"`
	// Denied says that the caller may not ask for this.
	Denied bool `json:"denied,omitempty"`

	Status *Status         `json:"status,omitempty"`
	Frame  []byte          `json:"frame,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
}

var (
	// ErrQuit tells a follower that the person has stopped AgentDeck.
	ErrQuit = message.New("quit", "AgentDeck was stopped")
	// ErrToken is the Bridge's refusal of a token.
	ErrToken = message.New("wrong_token", "wrong token; it is in bridge.json")
)

// Unknown returns the refusal of an operation that the server does not have.
func Unknown(op Op) error {
	return message.New("unknown_operation", "unknown operation {op:q}; is another version of AgentDeck running?", op)
}

// DeniedError is the refusal of a caller who may not do what it asked.
type DeniedError struct{ Reason error }

func (e DeniedError) Error() string { return e.Reason.Error() }

// Unwrap returns the reason.
func (e DeniedError) Unwrap() error { return e.Reason }

// IsDenied reports whether err is, or wraps, a [DeniedError].
func IsDenied(err error) bool {
	_, denied := errors.AsType[DeniedError](err)
	return denied
}

// Refusal returns the response that carries err.
func Refusal(err error) Response {
	return Response{
		Error:  err.Error(),
		Detail: message.Of(err),
		Quit:   errors.Is(err, ErrQuit),
		Denied: IsDenied(err),
	}
}

// Err returns the error that the response carries, or nil. Earlier versions send no Detail.
func (r Response) Err() error {
	switch {
	case r.OK:
		return nil
	case r.Quit:
		return ErrQuit
	case r.Error == ErrToken.Error():
		return ErrToken
	case r.Error == "":
		return message.New("refused", "refused")
	case r.Denied:
		return DeniedError{Reason: message.Received(r.Error, r.Detail)}
	}
	return message.Received(r.Error, r.Detail)
}
