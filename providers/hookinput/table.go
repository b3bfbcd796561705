package hookinput

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
)

// Table is all that there is to know of a CLI's hooks, where each event means one state.
type Table struct {
	// EventField and ConversationField name those fields of a hook's input.
	EventField, ConversationField string
	Events                        Events
	// OutcomeField is set if a field tells how a turn has ended. It overrules [session.Done] with the state in Outcomes, or with idle.
	OutcomeField string
	Outcomes     map[string]session.State
}

// Trim is the [Trim] of a hook's input.
func (t Table) Trim(payload []byte, _ time.Time) report.Note {
	hook := gjson.ParseBytes(payload)
	n := t.Events.Apply(report.Note{Event: hook.Get(t.EventField).Str, Conversation: hook.Get(t.ConversationField).Str}, hook)
	if t.OutcomeField == "" || !n.States.Has(session.Done) {
		return n
	}
	state, known := t.Outcomes[hook.Get(t.OutcomeField).Str]
	if !known {
		state = session.Idle
	}
	n.States = session.SetOf(state)
	return n
}
