package text

import (
	"fmt"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Limit is one line, as in "agent: 5-hour limit 93% used, as of 3m05s ago; resets at 15:00, in 2h10m".
func Limit(l session.AccountLimit, now time.Time) string {
	age := deck.Elapsed(now.Sub(l.At))
	if !now.Before(l.Expires()) {
		return fmt.Sprintf("%s: %s has reset since it was last read, %s ago", l.Account, l.Name(), age)
	}
	line := fmt.Sprintf("%s: %s %d%% used, as of %s ago", l.Account, l.Name(), l.Percent(), age)
	if l.ResetsAt.IsZero() {
		return line
	}
	return line + "; resets " + Reset(l.ResetsAt, now)
}

// Reset is as in "at 15:00, in 2h10m".
func Reset(at, now time.Time) string {
	return "at " + session.ClockTime(at, now) + ", in " + deck.Elapsed(at.Sub(now))
}
