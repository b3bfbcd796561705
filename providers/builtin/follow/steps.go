package follow

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// Steps holds the tool calls and the dialogs that have begun in a turn, and not ended. Its zero value has none.
type Steps struct {
	calls, dialogs []step
	// answered is when a dialog last closed.
	answered time.Time
}

type step struct {
	id, tool string
	state    session.State
	at       time.Time
}

// Call notes that a tool has started.
func (s *Steps) Call(id, tool string) {
	s.calls = provider.AppendRecent(s.calls, step{id: strings.Clone(id), tool: strings.Clone(tool)})
}

// Result notes that a call has ended.
func (s *Steps) Result(id string) { s.calls = without(s.calls, id) }

// Calling reports whether a call has no result yet.
func (s *Steps) Calling() bool { return len(s.calls) > 0 }

// Ask notes a dialog about a tool.
func (s *Steps) Ask(id, tool string, state session.State, at time.Time) {
	s.dialogs = provider.AppendRecent(s.dialogs, step{id: strings.Clone(id), tool: strings.Clone(tool), state: state, at: at})
}

// Answer notes that a dialog has closed, if it was open.
func (s *Steps) Answer(id string, at time.Time) {
	open := len(s.dialogs)
	s.dialogs = without(s.dialogs, id)
	if len(s.dialogs) < open {
		s.answered = at
	}
}

// without removes the oldest step that has the id.
func without(steps []step, id string) []step {
	i := slices.IndexFunc(steps, func(s step) bool { return s.id == id })
	if i < 0 {
		return steps
	}
	return slices.Delete(steps, i, i+1)
}

// Claim says what a turn that began at start is doing, for [turn.Context].
// It is dated no earlier than the last answer, so that a dialog which lingers on screen is known to be older.
func (s *Steps) Claim(start time.Time) session.Claim {
	if len(s.dialogs) > 0 {
		d := s.dialogs[0] // they are shown in order, and each is a new alert when its turn comes
		return session.Claim{States: session.SetOf(d.state), Tool: d.tool, At: provider.Latest(d.at, s.answered), Why: "a dialog is open"}
	}
	c := session.Claim{States: session.SetOf(session.Running), At: provider.Latest(start, s.answered)}
	if s.Calling() {
		c.Tool = s.calls[len(s.calls)-1].tool
	}
	return c
}
