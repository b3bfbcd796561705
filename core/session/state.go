// Package session defines what AgentDeck knows about an agent, and ranks the
// evidence for its state. It is plain data and pure functions.
package session

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"agentdeck/core/message"
)

// State is what an agent is doing. A greater state is more urgent.
type State uint8

// The seven states.
const (
	Unknown State = iota
	Idle
	Running
	Done
	Error
	NeedsInput
	NeedsApproval
)

var stateNames = []string{"unknown", "idle", "running", "done", "error", "needs_input", "needs_approval"}

func (s State) String() string { return stateNames[s] }

// Label is the state as the deck spells it, such as "NEEDS APPROVAL".
func (s State) Label() string { return stateLabels[s] }

var stateLabels = []string{
	message.Phrase("UNKNOWN"), message.Phrase("IDLE"), message.Phrase("RUNNING"), message.Phrase("DONE"),
	message.Phrase("ERROR"), message.Phrase("NEEDS INPUT"), message.Phrase("NEEDS APPROVAL"),
}

// Headline follows a session's id in the news of an alert, as in "needs approval". For Running, the news is silence.
func (s State) Headline() string { return headlines[s] }

var headlines = []string{
	"", "", message.Phrase("has gone quiet"), message.Phrase("is done"),
	message.Phrase("stopped with an error"), message.Phrase("needs input"), message.Phrase("needs approval"),
}

// Blocked reports whether the agent cannot go on without the person.
func (s State) Blocked() bool { return Blocked.Has(s) }

// Alerts reports whether entering the state deserves the person's attention.
func (s State) Alerts() bool { return s >= Done }

// MarshalText implements [encoding.TextMarshaler].
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *State) UnmarshalText(text []byte) (err error) {
	*s, err = parseName[State]("state", stateNames, text)
	return err
}

func parseName[T ~uint8](kind string, names []string, text []byte) (T, error) {
	i := slices.Index(names, string(text))
	if i < 0 {
		return 0, fmt.Errorf("%q is not a %s; use one of %s", text, kind, strings.Join(names, ", "))
	}
	return T(i), nil
}

// StateSet holds the states that a source cannot tell apart.
type StateSet uint8

// What sources commonly know.
const (
	// AtRest means that no turn is under way.
	AtRest StateSet = 1<<Idle | 1<<Done | 1<<Error
	// Blocked means that the agent waits for the person.
	Blocked StateSet = 1<<NeedsInput | 1<<NeedsApproval
	// ToolOpen means that a tool call has no result yet: it runs, or waits to be allowed.
	ToolOpen StateSet = 1<<Running | 1<<NeedsApproval
	// Unblocked means only that no dialog is open.
	Unblocked = AtRest | 1<<Running
)

// SetOf returns the set that holds exactly states.
func SetOf(states ...State) StateSet {
	var set StateSet
	for _, s := range states {
		set |= 1 << s
	}
	return set
}

// Has reports whether s is in the set.
func (set StateSet) Has(s State) bool { return set&(1<<s) != 0 }

// Within reports whether the set has states, and all of them are in other.
func (set StateSet) Within(other StateSet) bool { return set != 0 && set&^other == 0 }

func (set StateSet) String() string {
	var names []string
	for s := range NeedsApproval + 1 {
		if set.Has(s) {
			names = append(names, s.String())
		}
	}
	return strings.Join(names, "|")
}

// MarshalText implements [encoding.TextMarshaler], as in "idle|done".
func (set StateSet) MarshalText() ([]byte, error) { return []byte(set.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (set *StateSet) UnmarshalText(text []byte) error {
	*set = 0
	for name := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '|' || r == ' ' }) {
		var s State
		if err := s.UnmarshalText([]byte(name)); err != nil {
			return err
		}
		*set |= SetOf(s)
	}
	return nil
}

// leastAssuming picks the state that assumes least.
func (set StateSet) leastAssuming() State {
	switch {
	case bits.OnesCount8(uint8(set)) == 1:
		return State(bits.TrailingZeros8(uint8(set)))
	case set.Has(Running) && set&AtRest != 0:
		return Unknown
	case set.Has(Running):
		return Running
	case set.Has(Idle):
		return Idle
	case set.Within(Blocked):
		return NeedsApproval
	}
	return Unknown
}
