package history

import (
	"strconv"
	"strings"
	"time"

	"agentdeck/core/message"
)

// ParseLength reads a length of time that is not negative: whole days, as in "90d", or as [time.ParseDuration] does.
func ParseLength(text string) (length time.Duration, ok bool) {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, err := strconv.ParseUint(number, 10, 16) // 179 years, which a duration holds
		return time.Duration(days) * 24 * time.Hour, err == nil
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}

// ParseSince reads a moment in the past: a day, a date, a time in now's zone, or how long ago it was.
func ParseSince(text string, now time.Time) (time.Time, error) {
	switch text {
	case "today":
		return StartOfDay(now, 0), nil
	case "yesterday":
		return StartOfDay(now, -1), nil
	}
	if length, ok := ParseLength(text); ok {
		return now.Add(-length), nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		noon := time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, now.Location())
		return StartOfDay(noon, 0), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, message.New("history_bad_since",
		`{value:q} is not a time; write it as in 7d, 3h, yesterday, 2026-03-01 or "2026-03-01 14:30"`, text)
}
