// Package api is AgentDeck's protocol, newline-delimited JSON, with its server
// and client. docs/protocol.md describes it.
package api

import (
	"encoding/json"
	"time"

	"agentdeck/core/deck"
)

// Op names what a request asks for.
type Op string

// The Bridge takes the first four operations; the control socket takes all, and each [Method].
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
	// Follow asks for the status again on each change, and NoFrame for it alone.
	Follow  bool `json:"follow,omitempty"`
	NoFrame bool `json:"no_frame,omitempty"`

	Button deck.Button `json:"button,omitempty"`
	Long   bool        `json:"long,omitempty"`
	// Cancel has a button come up with no effect.
	Cancel bool `json:"cancel,omitempty"`
	// At is when the button moved, if the client times its own presses.
	At time.Time `json:"at,omitzero"`

	Params json.RawMessage `json:"params,omitempty"`
}

// Response is one line from the server.
type Response struct {
	ID    int    `json:"id,omitempty"`
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
	// Quit tells a follower that the person has stopped AgentDeck.
	Quit bool `json:"quit,omitempty"`
	// Denied says that the caller may not ask for this.
	Denied bool `json:"denied,omitempty"`

	Status *deck.Status    `json:"status,omitempty"`
	Frame  []byte          `json:"frame,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
}

// presses pairs each motion of a button with its request.
var presses = []struct {
	motion       deck.Motion
	op           Op
	long, cancel bool
}{
	{deck.Hold, OpPress, true, false},
	{deck.Tap, OpPress, false, false},
	{deck.Down, OpButtonDown, false, false},
	{deck.Held, OpButtonHeld, false, false},
	{deck.Cancel, OpButtonUp, false, true},
	{deck.Up, OpButtonUp, false, false},
}

// edge returns the button's motion that the request stands for, if it is a press.
func (r Request) edge() (deck.Edge, bool) {
	for _, p := range presses {
		if r.Op == p.op && (r.Long || !p.long) && (r.Cancel || !p.cancel) {
			return deck.Edge{Button: r.Button, Motion: p.motion, At: r.At}, true
		}
	}
	return deck.Edge{}, false
}
