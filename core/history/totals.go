package history

import (
	"encoding/json"
	"math"
	"time"

	"agentdeck/core/session"
)

// Totals sums up some sessions over some time. A figure that none of them gave is nil.
// What its fields point to is shared between copies, and never changed.
type Totals struct {
	// Waited is how long sessions were blocked on the person. Two that wait at once count twice.
	Waited      Seconds `json:"waited_seconds"`
	LongestWait Seconds `json:"longest_wait_seconds"`
	Worked      Seconds `json:"worked_seconds"`
	Turns       int     `json:"turns"`

	Tokens       *session.Tokens `json:"tokens,omitempty"`
	CostUSD      *float64        `json:"cost_usd,omitempty"`
	LinesAdded   *int64          `json:"lines_added,omitempty"`
	LinesRemoved *int64          `json:"lines_removed,omitempty"`
	// Incomplete names the figures of which a part is not known, so that the truth is higher.
	Incomplete Figures `json:"incomplete,omitempty"`
}

// Add counts other in t too.
func (t *Totals) Add(other Totals) {
	t.Waited += other.Waited
	t.LongestWait = max(t.LongestWait, other.LongestWait)
	t.Worked += other.Worked
	t.Turns += other.Turns
	t.Tokens = sum(t.Tokens, other.Tokens, session.Tokens.Add)
	t.CostUSD = sum(t.CostUSD, other.CostUSD, addDollars)
	t.LinesAdded = sum(t.LinesAdded, other.LinesAdded, addLines)
	t.LinesRemoved = sum(t.LinesRemoved, other.LinesRemoved, addLines)
	t.Incomplete |= other.Incomplete
}

// sum adds two figures, of which either may be unknown.
func sum[T any](a, b *T, add func(T, T) T) *T {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	return new(add(*a, *b))
}

func addDollars(a, b float64) float64 { return math.Round((a+b)*nanosPerUSD) / nanosPerUSD }

func addLines(a, b int64) int64 { return a + b }

// totals returns the usage as totals.
func (u Usage) totals() Totals {
	t := Totals{Turns: u.Turns, Incomplete: u.Lacks}
	if u.Known.Has(Tokens) {
		t.Tokens = &session.Tokens{Input: u.Input, Cached: u.Cached, Output: u.Output}
	}
	if u.Known.Has(Cost) {
		t.CostUSD = new(float64(u.NanoUSD) / nanosPerUSD)
	}
	if u.Known.Has(LinesAdded) {
		t.LinesAdded = new(u.Added)
	}
	if u.Known.Has(LinesRemoved) {
		t.LinesRemoved = new(u.Removed)
	}
	return t
}

// Seconds is a duration that JSON has as a number of seconds, to the millisecond.
type Seconds time.Duration

// MarshalJSON implements [json.Marshaler].
func (s Seconds) MarshalJSON() ([]byte, error) {
	return json.Marshal(float64(time.Duration(s).Milliseconds()) / 1000)
}

// UnmarshalJSON implements [json.Unmarshaler]. It holds the value between none and a century.
func (s *Seconds) UnmarshalJSON(data []byte) error {
	const century = 100 * 365 * 24 * 60 * 60
	var seconds float64
	if err := json.Unmarshal(data, &seconds); err != nil {
		return err
	}
	milliseconds := math.Round(min(max(seconds, 0), century) * 1000)
	*s = Seconds(time.Duration(milliseconds) * time.Millisecond)
	return nil
}
