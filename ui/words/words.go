// Package words says, in the person's language, what the window and the tray both tell of sessions.
package words

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/session"
)

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Title is what a session is called.
func Title(s *session.Session) string { return cmp.Or(s.Title, s.ID) }

// State names a state.
func State(l language.Language, state session.State) string {
	switch state {
	case session.NeedsApproval:
		return l.Tr("Needs approval")
	case session.NeedsInput:
		return l.Tr("Needs input")
	case session.Error:
		return l.Tr("Error")
	case session.Done:
		return l.Tr("Done")
	case session.Running:
		return l.Tr("Running")
	case session.Idle:
		return l.Tr("Idle")
	}
	return l.Tr("Unknown")
}

// Standing is a session's state, or a more exact word for it.
func Standing(l language.Language, s *session.Session) string {
	switch {
	case s.Offline:
		return l.Tr("Host offline")
	case s.Suspended:
		return l.Tr("Suspended")
	case s.Retrying:
		return l.Tr("Retrying")
	case s.MayBeWaiting:
		return l.Tr("May be waiting")
	case s.Asks:
		return l.Tr("Asks you")
	}
	return cmp.Or(reason(l, s.Reason.In(s.State)), State(l, s.State))
}

func reason(l language.Language, r session.Reason) string {
	switch r {
	case session.ReasonLimit:
		return l.Tr("Limit reached")
	case session.ReasonAuth:
		return l.Tr("Needs sign-in")
	case session.ReasonOverloaded:
		return l.Tr("Overloaded")
	case session.ReasonNetwork:
		return l.Tr("No network")
	case session.ReasonContext:
		return l.Tr("Context full")
	case session.ReasonCrashed:
		return l.Tr("Crashed")
	}
	return ""
}

// Elapsed is a duration in whole minutes, so that what shows it seldom changes: "<1 min", "20 min", "2 h 5 min", "3 d".
func Elapsed(l language.Language, d time.Duration) string {
	const day = 24 * time.Hour
	minutes := int(d / time.Minute)
	switch {
	case d < time.Minute:
		return l.Tr("<1 min")
	case d < time.Hour:
		return l.Tr("{minutes} min", minutes)
	case d < day && minutes%60 == 0:
		return l.Tr("{hours} h", minutes/60)
	case d < day:
		return l.Tr("{hours} h {minutes} min", minutes/60, minutes%60)
	}
	return l.Tr("{days} d", int(d/day))
}

// Clock writes t in now's time zone, with its date unless that is today's.
func Clock(l language.Language, t, now time.Time) string {
	t = t.In(now.Location())
	if t.Year() == now.Year() && t.YearDay() == now.YearDay() {
		return t.Format("15:04")
	}
	return t.Format(l.Tr("Jan 2 15:04")) // the layout is what is translated
}

// Limit is as in "agent: 82% of the 5 h limit, resets 16:00".
func Limit(l language.Language, limit session.AccountLimit, now time.Time) string {
	used := l.Tr("{account}: {percent}% of its limit", limit.String(), limit.Percent())
	if limit.WindowMinutes > 0 {
		window := Elapsed(l, time.Duration(limit.WindowMinutes)*time.Minute)
		used = l.Tr("{account}: {percent}% of its {window} limit", limit.String(), limit.Percent(), window)
	}
	if limit.ResetsAt.IsZero() {
		return used
	}
	return l.Tr("{usage}, resets {time}", used, Clock(l, limit.ResetsAt, now))
}
