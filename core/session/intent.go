package session

import (
	"time"

	"agentdeck/core/message"
)

// Op is something that can be done with a session, or with the deck.
type Op string

// The operations.
const (
	OpFocus  Op = "focus"  // go to the session's terminal
	OpIgnore Op = "ignore" // hide the session's present alert
	OpSnooze Op = "snooze" // hide it for the intent's Duration
	OpDemo   Op = "demo"   // open the demo

	OpContinue  Op = "continue"  // send the text for that, or queue it once behind a running turn
	OpInterrupt Op = "interrupt" // end the running turn
	OpQueue     Op = "queue"     // send the intent's Prompt when the turn is over
	OpClear     Op = "clear"     // forget what is queued or unconfirmed
	OpMove      Op = "move"      // give what is queued to the session that the intent's To names
	OpClose     Op = "close"     // end the agent

	OpContinueAtReset Op = "continue_at_reset" // queue Continue for all at the target's limit, until that has reset

	OpNew     Op = "new"     // start the intent's launch
	OpResume  Op = "resume"  // start it on a past conversation
	OpChoices Op = "choices" // list what can be started, and where
	OpHistory Op = "history" // list the past conversations of its starter, or with none, those that died unseen

	OpReopen      Op = "reopen"       // resume in SAFE the sessions that died with the machine or with tmux
	OpDismissLost Op = "dismiss_lost" // stop offering those
)

// Intent asks for an operation. On the wire it is a protocol.Intent.
type Intent struct {
	Op Op
	// Target is a session's id. Focus without one goes to each alert in turn, and then back.
	Target string
	// Afar is set if the person is at another machine.
	Afar bool
	// Asked is when it was taken up, before any wait for its turn.
	Asked time.Time

	// Each of the rest is the parameter of the operations that it names.

	// ActivationToken is for [OpFocus]. A desktop gives one with a click, as permission to raise a window.
	ActivationToken string
	// Tentative has [OpFocus] leave the alert as it is, since another machine has yet to raise the window.
	Tentative bool
	// Prompt is for [OpQueue]. With [OpNew] or [OpResume], it is the agent's first, if it is set.
	Prompt string
	// To is the session that [OpMove] gives the queue to.
	To string
	// Title is for [OpRename].
	Title string
	// Duration is for [OpSnooze] and [OpPause]. A pause of zero ends the pause.
	Duration time.Duration
	// UntilTomorrow has [OpPause] last until the next morning instead.
	UntilTomorrow bool
	// Preference is for [OpPrefer].
	Preference Preference
	// Launch is for [OpNew], [OpResume] and [OpReopen], and says whose [OpChoices] or [OpHistory] are wanted.
	Launch Launch
}

// Result says what came of an intent that did not fail.
type Result struct {
	Session string
	// Message is a few words that fit the deck, such as "Pane selected".
	Message message.Message
	// Reached says how far a Focus got.
	Reached Reach
	// Unseen is set if a Focus has left the session where the person cannot see it.
	Unseen bool
	// Viewers show the session after a Focus.
	Viewers Viewers
	// Choices answers a request for a list.
	Choices Choices
	// Today answers [OpToday].
	Today DaySummary
}

// Reach is how far a Focus got. One that reaches nothing fails.
type Reach string

// The reaches.
const (
	ReachedWindow Reach = "window"
	ReachedPane   Reach = "pane"
)
