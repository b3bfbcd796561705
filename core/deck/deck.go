// Package deck is the four-button user interface: its pages and gestures, as
// pure functions of a snapshot and the time.
package deck

import (
	"context"
	"iter"
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// Follower is the part of a [Deck] that only shows.
type Follower interface {
	// Follow yields the status now and after each change. A slow reader skips
	// to the newest. It ends with ctx, or after yielding an error.
	Follow(ctx context.Context) iter.Seq2[Status, error]
}

// Deck is all that a window, tray or board sees of AgentDeck, whether in
// process or over a connection.
type Deck interface {
	Follower
	// Frames is like Follow, but draws too, and also yields when only the picture moves.
	Frames(ctx context.Context) iter.Seq2[View, error]
	// Press works a button. A press that does nothing is no error.
	Press(ctx context.Context, e Edge) error
	// Do carries out an intent.
	Do(ctx context.Context, in session.Intent) (session.Result, error)
}

// StatusVersion changes only if the JSON form of a status, which is protocol.Status, loses or redefines a field.
const StatusVersion = 1

// Status is the sessions, and what the deck shows of them.
type Status struct {
	Version  int
	Page     Page
	Selected string
	session.Snapshot
}

// View is a status and its picture.
type View struct {
	Status Status
	Frame  screen.Frame
}

// Button is 1 to 4. They sit 1 3 over 2 4.
type Button int

// Valid reports whether the deck has such a button.
func (b Button) Valid() bool { return b >= 1 && b <= 4 }

// Motion is what happens to a button.
type Motion string

// A real button goes Down, then Up or Cancel. Tap and Hold are whole presses,
// for input that has no release, such as a command or a terminal's keys.
const (
	Down   Motion = "down"
	Up     Motion = "up"
	Cancel Motion = "cancel" // released with no effect: the pointer left, or the board was unplugged
	Tap    Motion = "tap"
	Hold   Motion = "hold"
	// Held follows a timed Down once the button has been down for [HoldAfter].
	Held Motion = "held"
	// Lost says that the sender of a Down has gone. No hold fires by itself, but an Up still counts.
	Lost Motion = "lost"
)

// Edge is one motion of one button.
type Edge struct {
	Button Button `json:"button"`
	Motion Motion `json:"motion"`
	// At is when it happened, if the sender times its own presses. A delay on the way
	// then cannot turn a tap into a hold, or a hold into a tap. Such a sender must send Held.
	At time.Time `json:"at,omitzero"`
}
