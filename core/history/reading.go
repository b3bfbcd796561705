package history

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"agentdeck/core/session"
)

// maxCost is the most dollars that are believed.
const maxCost = 1e9

// Reading is all that a conversation has spent so far, by its CLI's own count.
// A [Mark] turns a series of them into what each turn spent.
type Reading struct {
	// Counter names what the totals are of. It is the same in every process that has the conversation.
	Counter string
	// Process is the name that the counter has until its conversation's id is known.
	Process string
	Numbers
	// SharedCost is set if the cost includes that of another conversation, by an unknown amount.
	SharedCost bool
	// Since is when the first of the totals was spent, and Recorded, the last. Either is zero if that is not known.
	Since, Recorded time.Time
	// TurnStart and TurnEnd bound the latest turn. Both are zero if this process has had none.
	TurnStart, TurnEnd time.Time
}

// Read returns what a session's facts say was spent.
func Read(key session.Key, provider string, facts *session.Facts) Reading {
	r := Reading{
		Process:    fmt.Sprintf("%s process %d %d %s", provider, key.PID, key.Start, key.Thread),
		Numbers:    ownNumbers(facts),
		SharedCost: facts.Basis.SharedCost,
		Since:      facts.Basis.Since,
		Recorded:   facts.Recorded,
		TurnStart:  facts.TurnStart,
		TurnEnd:    facts.TurnEnd,
	}
	r.Counter = r.Process
	if id := cmp.Or(facts.Conversation, facts.Basis.Conversation); id != "" {
		r.Counter = provider + " conversation " + id
	}
	return r
}

// ownNumbers returns the totals without what they carry over from another conversation.
func ownNumbers(facts *session.Facts) Numbers {
	var n Numbers
	carried := facts.Basis.Carried
	if tokens := facts.Tokens; tokens != nil {
		n.Known |= Tokens
		n.Input = tokens.Input - carried.Tokens.Input
		n.Cached = tokens.Cached - carried.Tokens.Cached
		n.Output = tokens.Output - carried.Tokens.Output
	}
	// A model with no price costs 0, which is not known to be true.
	if cost := facts.CostUSD; cost != nil && *cost > 0 && *cost < maxCost {
		n.Known |= Cost
		n.NanoUSD = int64(math.Round(*cost * nanosPerUSD))
	}
	changes := facts.Changes
	if changes == nil {
		if facts.Tokens != nil { // its records were read, and hold no edit
			n.Known |= LinesAdded | LinesRemoved
		}
		return n
	}
	if changes.Added != nil {
		n.Known |= LinesAdded
		n.Added = int64(*changes.Added - carried.Added)
	}
	if changes.Removed != nil {
		n.Known |= LinesRemoved
		n.Removed = int64(*changes.Removed - carried.Removed)
	}
	return n
}

// Same reports whether two readings differ in nothing but the time of the newest record.
func (r Reading) Same(other Reading) bool {
	r.Recorded = other.Recorded
	return r == other
}

// grewInto reports whether a later reading differs only in higher totals.
func (r Reading) grewInto(later Reading) bool {
	for i := range figureNames {
		if figure := Figures(1) << i; r.Known.Has(figure) {
			r.raise(figure, &later.Numbers, new(Numbers))
		}
	}
	return r.Same(later)
}
