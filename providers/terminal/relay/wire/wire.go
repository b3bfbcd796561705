// Package wire has the messages between a relay and the coordinator: JSON, one to a line.
//
// The relay connects and sends a [Hello]. From then on the coordinator sends each [Request], and the relay a [Reply].
// A relay keeps running while AgentDeck is upgraded, so a field may be added here, but none may change or go.
package wire

import "time"

// Hello is the relay's first message.
type Hello struct {
	// TTY is the program's terminal, which the relay made. It is empty on Windows.
	TTY string `json:"tty,omitempty"`
}

// Op is what a request asks for.
type Op string

// The operations.
const (
	// Read asks for the screen.
	Read Op = "read"
	// Send asks the relay to type, if the screen is as it was read.
	Send Op = "send"
	// Redraw asks the relay to have the program draw its screen again, if it has not since the last resize.
	Redraw Op = "redraw"
	// AwaitOutput is answered once the program has written since the last such answer. Other requests may overtake it.
	AwaitOutput Op = "await_output"
)

// Request is one message from the coordinator.
type Request struct {
	ID int `json:"id"`
	Op Op  `json:"op"`
	// Styled goes with [Read], and asks for SGR sequences in the text. Each starts with a reset.
	Styled bool `json:"styled,omitempty"`
	// Keys goes with [Send].
	Keys *Keys `json:"keys,omitempty"`
}

// Keys are bytes to type, and the conditions under which they may be.
type Keys struct {
	Data string `json:"data"`
	// Stamp, and the screen's Text from FirstRow down, must be as they were read.
	Stamp    Stamp  `json:"stamp"`
	FirstRow int    `json:"first_row"`
	Text     string `json:"text"`
	// Expires keeps a relay that was suspended from typing long after it was asked.
	Expires time.Time `json:"expires"`
}

// Refusal says why a request was not carried out.
type Refusal string

// The refusals.
const (
	Changed     Refusal = "changed"
	Cut         Refusal = "cut"
	Typing      Refusal = "typing"
	Expired     Refusal = "expired"
	Failed      Refusal = "failed"
	Unsupported Refusal = "unsupported"
)

// Reply answers the request with the same ID.
type Reply struct {
	ID      int     `json:"id"`
	Refusal Refusal `json:"refusal,omitempty"`
	// Screen answers [Read].
	Screen *Screen `json:"screen,omitempty"`
}

// CutMark stands for text that a smaller screen had no room for, until the program draws over it.
// Most terminals wrap such text, so the person may still see a draft or a dialog there.
const CutMark = "\uFFFC"

// Screen is what the program has drawn. It holds conversation text.
type Screen struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Text has a line for each row. No line ends in a space, and the text ends with its last character.
	Text   string `json:"text"`
	Title  string `json:"title,omitempty"`
	Stamp  Stamp  `json:"stamp"`
	Status Status `json:"status,omitzero"`
	Person Person `json:"person,omitzero"`
}

// Stamp is the cursor, counted from 0, and the modes that decide how a paste and an arrow key are sent.
type Stamp struct {
	X                 int  `json:"x"`
	Y                 int  `json:"y"`
	CursorHidden      bool `json:"cursor_hidden,omitempty"`
	BracketedPaste    bool `json:"bracketed_paste,omitempty"`
	ApplicationCursor bool `json:"application_cursor,omitempty"`
}

// Status is the program's last report by OSC 7501, without the parts that are free text.
type Status struct {
	// State is idle, working, blocked, done or error.
	State string `json:"state"`
	// Kind is permission, question or auth, if a blocked program says so.
	Kind string `json:"kind,omitempty"`
	// App is the name that the program gives itself.
	App string `json:"app,omitempty"`
	// Since is when the state, the kind or the program last changed, or another wait began.
	Since time.Time `json:"since"`
}

// Person is what the terminal's input has shown of the person.
type Person struct {
	// Focused is nil unless the terminal reports its focus, which it does only if the program asks.
	Focused *bool `json:"focused,omitempty"`
	// LastInput is the time of their last key or use of the mouse.
	LastInput time.Time `json:"last_input,omitzero"`
}
