package session

import (
	"slices"
	"time"

	"agentdeck/core/message"
)

// Outbox counts the prompts that AgentDeck holds for a session. It never has their text.
type Outbox struct {
	Queued int
	// Waits says why the queue stands still though the session is at rest.
	Waits string
	// Unconfirmed counts the prompts that were sent, and not seen to start a turn.
	Unconfirmed int
	// ContinueAt is set while a Continue is queued for when a limit has reset.
	ContinueAt time.Time
}

// Prompt is one that AgentDeck holds, as it is listed on request.
type Prompt struct {
	Text string `json:"text"`
	// At is when it was queued, or else sent.
	At          time.Time `json:"at"`
	Unconfirmed bool      `json:"unconfirmed,omitempty"`
	// Obstacle says why the last try to send it failed.
	Obstacle *message.Message `json:"obstacle,omitempty"`
}

const anyState = ^StateSet(0)

// controls has the states in which each operation is offered, and whether a CLI's own channel brings it.
var controls = []struct {
	op      Op
	states  StateSet
	channel bool
}{
	{op: OpFocus, states: anyState},
	{op: OpContinue, states: Unblocked, channel: true},
	{op: OpInterrupt, states: Blocked | 1<<Running, channel: true},
	{op: OpQueue, states: anyState, channel: true},
	{op: OpClose, states: anyState},
}

// Offers narrows what the session's place and channel allow to what its state does.
func (s *Session) Offers() []Op {
	ops := []Op{}
	for _, c := range controls {
		possible := slices.Contains(s.Can, c.op) || (c.channel && s.Channel)
		if possible && c.states.Has(s.State) {
			ops = append(ops, c.op)
		}
	}
	return ops
}

// Check returns why op cannot be carried out now, in words that fit the deck, or nil.
func (s *Session) Check(op Op) error {
	dependsOnState := op == OpContinue || op == OpInterrupt
	switch {
	case s.Offline:
		return HostOffline(s.Host)
	case s.Ended && !slices.Contains(s.Can, op):
		return message.New("session_ended", "{session} has ended", s.ID)
	case s.Asks && (dependsOnState || !slices.Contains(s.Can, op)):
		return message.New("waits_in_inbox", "{session} waits for your answer in agentdeck inbox", s.ID)
	case dependsOnState && s.State.Blocked():
		return message.New("waits_in_terminal", "{session} waits for your answer; go to its terminal", s.ID)
	case slices.Contains(s.Can, op):
		return nil
	case !dependsOnState && op != OpQueue:
		return message.New("unsupported", "{session} cannot {operation}", s.ID, op)
	case op == OpInterrupt && AtRest.Has(s.State):
		return message.New("not_running", "{session} is not running", s.ID)
	}
	return s.whyNoKeys(dependsOnState)
}

// Unavailable is [Session.Check] for each control that it refuses.
func (s *Session) Unavailable() map[Op]message.Message {
	refusals := map[Op]message.Message{}
	for _, c := range controls {
		if err := s.Check(c.op); err != nil {
			refusals[c.op] = message.Of(err)
		}
	}
	return refusals
}

// whyNoKeys returns the reason why nothing can be typed into the session.
func (s *Session) whyNoKeys(dependsOnState bool) error {
	switch {
	case s.Task != "":
		return message.New("task_takes_no_prompts", "{session} is a task, so it takes no prompts", s.ID)
	case s.App != "":
		return message.New("app_takes_no_keys", "{session} runs in an editor or an app, so it takes no keys", s.ID)
	case dependsOnState && s.State == Unknown:
		return message.New("state_unknown", "the state of {session} is unknown, so it takes no keys", s.ID)
	case s.NoKeys != "":
		return message.New("takes_no_keys", "{session} takes no keys: {cause}", s.ID, s.NoKeys)
	case !s.HasScreen() && s.Pane == "": // of another host, only the pane is known
		return message.New("no_screen", "{session} is not in tmux or under agentdeck run, so it takes no keys", s.ID)
	}
	return message.New("no_prompt_rule", "{session} has no prompt rule, so it takes no keys", s.ID)
}

// NotFound is the refusal of an id that no session has.
func NotFound(id string) error {
	return message.New(message.NoSession, "no session {session:q}; agentdeck status lists them", id)
}

// HostOffline is the refusal of anything that needs a host while it does not answer.
func HostOffline(host string) error {
	return message.New(message.HostOffline, "{host} is offline", host)
}
