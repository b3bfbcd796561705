package history

import (
	"sort"
	"time"
)

// StartOfDay returns the first moment of a day in t's zone: t's own day, or one that is some days before or after.
func StartOfDay(t time.Time, days int) time.Time {
	// Where clocks change at midnight, a day may have no 00:00, or two. Every day has a noon.
	const beforeNoon = 24 * 60 * 60
	year, month, day := t.Date()
	noon := time.Date(year, month, day+days, 12, 0, 0, 0, t.Location())
	second := func(n int) time.Time { return noon.Add(time.Duration(n-beforeNoon) * time.Second) }
	return second(sort.Search(beforeNoon, func(n int) bool { return second(n).Day() == noon.Day() }))
}

// LastDays returns the start of each of the last n days in now's zone, today last.
func LastDays(now time.Time, n int) []time.Time {
	starts := make([]time.Time, n)
	for i := range starts {
		starts[i] = StartOfDay(now, i+1-n)
	}
	return starts
}
