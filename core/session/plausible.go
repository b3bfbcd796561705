package session

import (
	"math"
	"slices"
	"time"
)

// Plausible returns f without the figures and times that no CLI can have meant, such as
// milliseconds read as seconds. JSON cannot write them, so one would spoil every status.
func (f Facts) Plausible() Facts {
	if f.CostUSD != nil && !finite(*f.CostUSD) {
		f.CostUSD = nil
	}
	f.TurnStart = PlausibleTime(f.TurnStart)
	f.TurnEnd = PlausibleTime(f.TurnEnd)
	f.Limits = slices.DeleteFunc(slices.Clone(f.Limits), func(l Limit) bool { return !finite(l.UsedPercent) })
	for i := range f.Limits {
		l := &f.Limits[i]
		l.At = PlausibleTime(l.At)
		l.ResetsAt = PlausibleTime(l.ResetsAt)
	}
	return f
}

// PlausibleTime returns t, or zero unless it is from 1970 to 2261, which both JSON and the store can hold.
func PlausibleTime(t time.Time) time.Time {
	if seconds := t.Unix(); seconds < 0 || seconds > math.MaxInt64/int64(time.Second) {
		return time.Time{}
	}
	return t
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
