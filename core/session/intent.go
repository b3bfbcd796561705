package session

import "time"

// Op is something that can be done with a session, or with the deck.
type Op string

// The operations.
const (
	OpFocus  Op = "focus"  // go to the session's terminal
	OpIgnore Op = "ignore" // hide the session's present alert
	OpSnooze Op = "snooze" // hide it for as long as the intent's text says, such as 15m
	OpDemo   Op = "demo"   // open the demo

	OpContinue  Op = "continue"  // send the text for that, or queue it once behind a running turn
	OpInterrupt Op = "interrupt" // end the running turn
	OpQueue     Op = "queue"     // send the intent's text when the turn is over
	OpClear     Op = "clear"     // forget what is queued or unconfirmed
	OpMove      Op = "move"      // give what is queued to the session that the intent's To names
	OpClose     Op = "close"     // end the agent

	OpNew     Op = "new"     // start the intent's launch
	OpResume  Op = "resume"  // start it on a past conversation
	OpChoices Op = "choices" // list what can be started, and where
	OpHistory Op = "history" // list the past conversations of its starter, or with none, those that died unseen

	OpReopen      Op = "reopen"       // resume in SAFE the sessions that died with the machine or with tmux
	OpDismissLost Op = "dismiss_lost" // stop offering those
)

// Intent asks for an operation.
type Intent struct {
	Op Op `json:"op"`
	// Target is a session's id. Focus without one goes to each alert in turn, and then back.
	Target string `json:"target,omitempty"`
	// Afar is set if the person is at another machine.
	Afar bool `json:"afar,omitempty"`
	// Asked is when the coordinator took it, before any wait for its turn.
	Asked time.Time `json:"-"`
	// Text is the prompt to queue.
	Text string `json:"text,omitempty"`
	// To is the session that a queue moves to.
	To     string `json:"to,omitempty"`
	Launch Launch `json:"launch,omitzero"`
}

// Result says what came of an intent that did not fail.
type Result struct {
	Session string `json:"session,omitempty"`
	// Message is a few words that fit the deck, such as "Pane selected".
	Message string `json:"message"`
	// Reached says how far a Focus got.
	Reached Reach `json:"reached,omitempty"`
	// Viewers show the session after a Focus.
	Viewers Viewers `json:"ssh_ports,omitempty"`
	// Choices answers a request for a list.
	Choices Choices `json:"choices,omitzero"`
}

// Reach is how far a Focus got. One that reaches nothing fails.
type Reach string

// The reaches.
const (
	ReachedWindow Reach = "window"
	ReachedPane   Reach = "pane"
)
