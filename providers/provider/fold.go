package provider

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
)

// AppendRecent appends item to a list that keeps only its latest entries, so that memory stays flat.
func AppendRecent[T any](list []T, item T) []T {
	const recent = 64
	return append(slices.Delete(list, 0, max(0, len(list)+1-recent)), item)
}

// Sum adds token counts that may be unknown, and changes neither.
func Sum(a, b *session.Tokens) *session.Tokens {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(a.Add(*b))
}

// Latest returns the latest of one or more times.
func Latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// FirstSpent keeps the time for [session.Basis] up to date. Call it after each record, with that record's
// time and whether the totals now hold anything. Totals that were dropped, as a fork's copies are, start again.
func FirstSpent(first, at time.Time, spent bool) time.Time {
	if !spent {
		return time.Time{}
	}
	if first.IsZero() {
		return at
	}
	return first
}

// Spending is a sum of tokens, and when the first were spent. Its zero value has none.
type Spending struct {
	Tokens *session.Tokens
	First  time.Time
}

// Add counts the tokens of one request or turn, unless nothing was sent.
func (s *Spending) Add(used session.Tokens, at time.Time) {
	if used.Input == 0 {
		return
	}
	s.Tokens = Sum(s.Tokens, &used)
	s.First = FirstSpent(s.First, at, true)
}

// PromptStart returns a copy of as much of a prompt as a CLI could make a name from.
func PromptStart(prompt string) string {
	const kept = 1000
	return strings.Clone(prompt[:min(len(prompt), kept)])
}

// Subtract returns the token counts a without b.
func Subtract(a, b session.Tokens) session.Tokens {
	return session.Tokens{Input: a.Input - b.Input, Cached: a.Cached - b.Cached, Output: a.Output - b.Output}
}

// WithoutTotals returns the facts that hold while only the end of a transcript is read. See [tail.File.Follow].
func WithoutTotals(f session.Facts) session.Facts {
	f.Tokens = nil
	f.CostUSD = nil
	f.Changes = nil
	return f
}
