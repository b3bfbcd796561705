package prefs

import (
	"strings"
	"time"

	"agentdeck/core/message"
)

// Silent reports whether now, in its own time zone, is within a pause or the quiet hours.
func (p Prefs) Silent(now time.Time) bool {
	quiet, _ := parseHours(p.QuietHours) // checked when it was set
	return quiet.contains(now) || now.Before(p.PausedUntil)
}

// hours is a part of the day, in minutes since midnight. It may run past midnight. The zero value is empty.
type hours struct{ from, to int }

func (h hours) contains(t time.Time) bool {
	minute := minuteOf(t)
	if h.from <= h.to {
		return h.from <= minute && minute < h.to
	}
	return h.from <= minute || minute < h.to
}

func minuteOf(t time.Time) int { return t.Hour()*60 + t.Minute() }

// parseHours reads a span such as "22:00-08:00", or [Off].
func parseHours(text string) (hours, error) {
	if text == Off || text == "" {
		return hours{}, nil
	}
	first, last, _ := strings.Cut(text, "-")
	start, startErr := time.Parse("15:04", strings.TrimSpace(first))
	end, endErr := time.Parse("15:04", strings.TrimSpace(last))
	if startErr != nil || endErr != nil || start.Equal(end) {
		return hours{}, message.New("bad_quiet_hours", `{value:q} is not a part of the day; write it as in "22:00-08:00", or {off:q}`, text, Off)
	}
	return hours{from: minuteOf(start), to: minuteOf(end)}, nil
}

// NextMorning returns when a pause until tomorrow ends. That is at 06:00, so that
// a pause does not end at midnight, and one begun after midnight does not last a day.
func NextMorning(now time.Time) time.Time {
	morning := time.Date(now.Year(), now.Month(), now.Day(), 6, 0, 0, 0, now.Location())
	if !morning.After(now) {
		return morning.AddDate(0, 0, 1)
	}
	return morning
}
