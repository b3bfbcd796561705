package protocol

import (
	"agentdeck/core/deck"
	"agentdeck/core/message"
)

// The methods by which a pointer works the display.
var (
	// Select turns the deck to the session with the given id.
	Select = Method[string, None]{Op: "select"}
	// KeepMenu starts an open menu's timeout again.
	KeepMenu = Method[None, None]{Op: "keep_menu"}
)

// PressRequest returns the request for a button's motion.
func PressRequest(e deck.Edge) (Request, error) {
	req := Request{Button: e.Button, At: e.At}
	switch e.Motion {
	case deck.Tap, deck.Hold:
		req.Op = OpPress
		req.Long = e.Motion == deck.Hold
	case deck.Down:
		req.Op = OpButtonDown
	case deck.Held:
		req.Op = OpButtonHeld
	case deck.Up:
		req.Op = OpButtonUp
	case deck.Cancel, deck.Lost: // no release will come from a sender that is lost
		req.Op = OpButtonUp
		req.Cancel = true
	default:
		return Request{}, message.New("no_motion", "a button has no motion {motion:q}", e.Motion)
	}
	return req, nil
}

// Edge returns the button's motion that the request stands for, if it is a press.
func (r Request) Edge() (deck.Edge, bool) {
	edge := deck.Edge{Button: r.Button, At: r.At}
	switch {
	case r.Op == OpPress && r.Long:
		edge.Motion = deck.Hold
	case r.Op == OpPress:
		edge.Motion = deck.Tap
	case r.Op == OpButtonDown:
		edge.Motion = deck.Down
	case r.Op == OpButtonHeld:
		edge.Motion = deck.Held
	case r.Op == OpButtonUp && r.Cancel:
		edge.Motion = deck.Cancel
	case r.Op == OpButtonUp:
		edge.Motion = deck.Up
	default:
		return deck.Edge{}, false
	}
	return edge, true
}
