// Package history turns what the coordinator sees into what happened: a stream of
// transitions, and totals of time, turns, tokens, cost and lines. It does no I/O,
// and none of its types has a place for conversation text.
package history

import (
	"time"

	"agentdeck/core/session"
)

// Kind says what a [Transition] tells of.
type Kind uint8

// The kinds of transition.
const (
	// Started is a session's first transition in this run of AgentDeck. An earlier run may have had the same key.
	Started Kind = iota + 1
	// Changed follows any change of a session's state, description or numbers.
	Changed
	// Ended is a session's last transition, unless its process is found again.
	Ended
	// GapBegan and GapEnded enclose a time in which nothing was watched. Every run opens with GapEnded.
	GapBegan
	GapEnded
	// Checkpoint says that all is as it was. It bounds what a crash can lose of a state that lasts.
	Checkpoint
)

// CheckpointEvery is the longest time between two transitions while a session is running or blocked.
const CheckpointEvery = 30 * time.Second

// Transition is one change. Each of a session's transitions describes it whole.
type Transition struct {
	Kind Kind
	At   time.Time

	Session Session
	State   session.State
	Reading Reading

	// Cause is why a gap began.
	Cause Cause
}

// Session describes one of this machine's sessions.
type Session struct {
	// Key holds across restarts of AgentDeck, and no other session ever gets it.
	Key string
	// ID, such as "agent-1", is given out again.
	ID       string
	Provider string
	// Title is one that the person gave or a model generated, if any.
	Title string
	Task  string
	// Script is set for a program that asks no model, and so lacks no tokens.
	Script bool
	Place
}

// Place is where, and with what, a session works at one time.
type Place struct {
	Dir, Branch, Model string
	// Conversation is the CLI's own id, by which it can be resumed.
	Conversation string
}

// Cause is why nothing was watched.
type Cause string

// The causes of a gap.
const (
	NotRunning Cause = "not_running"
	// Asleep is also a clock that was set ahead, which looks the same.
	Asleep       Cause = "asleep"
	ClockSetBack Cause = "clock_set_back"
	// NotRecorded is a time in which the history could not be written.
	NotRecorded Cause = "not_recorded"
)
