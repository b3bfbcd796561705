package provider

import (
	"time"

	"agentdeck/core/session"
)

// Cutoffs corrects the times before which records are old news, such as a process's start. Once the clock is set
// back, such a time lies in the future, and would hide every new record. Its zero value is ready to use.
type Cutoffs struct{ moved map[int64]time.Time }

// Adjust returns cutoff unchanged, unless it was ever found to lie in the future. It then returns about when that was found.
func (c *Cutoffs) Adjust(cutoff, now time.Time) time.Time {
	key := cutoff.UnixMicro()
	if moved, ok := c.moved[key]; ok {
		cutoff = moved
	}
	if !session.Ahead(cutoff, now) {
		return cutoff
	}
	if c.moved == nil {
		c.moved = map[int64]time.Time{}
	}
	c.moved[key] = session.Rewound(cutoff, now)
	return c.moved[key]
}
