package session

import "time"

// OpToday asks for the [DaySummary].
const OpToday Op = "today"

// DaySummary is what the deck shows of today's history, on all machines.
type DaySummary struct {
	Waited, Worked time.Duration
	Turns          int
	// Tokens and CostUSD are nil if no CLI gave them.
	Tokens  *Tokens
	CostUSD *float64
	// MoreTokens and MoreCost are set if a part of that figure is not known.
	MoreTokens, MoreCost bool
	// HostMissing is set if a machine gave no history, so that any figure may be too low.
	HostMissing bool
}
