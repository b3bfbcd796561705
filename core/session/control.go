package session

import (
	"fmt"
	"slices"
	"time"
)

// Outbox counts the prompts that AgentDeck holds for a session. It never has their text.
type Outbox struct {
	Queued int `json:"queued,omitempty"`
	// Waits says why the queue stands still though the session is at rest.
	Waits string `json:"queue_waits,omitempty"`
	// Unconfirmed counts the prompts that were sent, and not seen to start a turn.
	Unconfirmed int `json:"unconfirmed,omitempty"`
}

// Prompt is one that AgentDeck holds, as it is listed on request.
type Prompt struct {
	Text string `json:"text"`
	// At is when it was queued, or else sent.
	At          time.Time `json:"at"`
	Unconfirmed bool      `json:"unconfirmed,omitempty"`
}

const anyState = ^StateSet(0)

// controls has the states in which each operation is offered, and whether a CLI's own channel brings it.
var controls = []struct {
	op      Op
	states  StateSet
	channel bool
}{
	{OpFocus, anyState, false},
	{OpContinue, Unblocked, true},
	{OpInterrupt, Blocked | 1<<Running, true},
	{OpQueue, anyState, true},
	{OpClose, anyState, false},
}

// Offers narrows what the session's place and channel allow to what its state does.
func (s *Session) Offers() []Op {
	ops := []Op{}
	for _, c := range controls {
		if c.states.Has(s.State) && (slices.Contains(s.Can, c.op) || c.channel && s.Channel) {
			ops = append(ops, c.op)
		}
	}
	return ops
}

// Check returns why op cannot be carried out now, in words that fit the deck, or nil.
func (s *Session) Check(op Op) error {
	timed := op == OpContinue || op == OpInterrupt
	switch {
	case s.Offline:
		return fmt.Errorf("%s is offline", s.Host)
	case s.Ended && !slices.Contains(s.Can, op):
		return fmt.Errorf("%s has ended", s.ID)
	case s.Asks && (timed || !slices.Contains(s.Can, op)):
		return fmt.Errorf("%s waits for your answer in agentdeck inbox", s.ID)
	case timed && s.State.Blocked():
		return fmt.Errorf("%s waits for your answer; go to its terminal", s.ID)
	case slices.Contains(s.Can, op):
		return nil
	case !timed && op != OpQueue:
		return fmt.Errorf("%s cannot %s", s.ID, op)
	case op == OpInterrupt && AtRest.Has(s.State):
		return fmt.Errorf("%s is not running", s.ID)
	}
	return s.takesNoKeys(timed)
}

// takesNoKeys says why. A timed control is one that depends on the state.
func (s *Session) takesNoKeys(timed bool) error {
	switch {
	case s.Task != "":
		return fmt.Errorf("%s is a task, so it takes no prompts", s.ID)
	case timed && s.State == Unknown:
		return fmt.Errorf("the state of %s is unknown, so it takes no keys", s.ID)
	case s.NoKeys != "":
		return fmt.Errorf("%s takes no keys: %s", s.ID, s.NoKeys)
	case s.Pane == "":
		return fmt.Errorf("%s is not in tmux, so it takes no keys", s.ID)
	}
	return fmt.Errorf("%s has no prompt rule, so it takes no keys", s.ID)
}
