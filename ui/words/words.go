// Package words says, in the person's language, what the window and the tray both tell of sessions.
package words

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " · ")
}

// Shorten ends a text that has more than limit characters in an ellipsis.
func Shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Title is what a session is called.
func Title(s *session.Session) string { return cmp.Or(s.Title, s.ID) }

// The names of the states, and of the reasons that are more exact.
var (
	stateNames = map[session.State]string{
		session.NeedsApproval: message.Phrase("Needs approval"),
		session.NeedsInput:    message.Phrase("Needs input"),
		session.Error:         message.Phrase("Error"),
		session.Done:          message.Phrase("Done"),
		session.Running:       message.Phrase("Running"),
		session.Idle:          message.Phrase("Idle"),
		session.Unknown:       message.Phrase("Unknown"),
	}
	reasonNames = map[session.Reason]string{
		session.ReasonLimit:      message.Phrase("Limit reached"),
		session.ReasonAuth:       message.Phrase("Needs sign-in"),
		session.ReasonOverloaded: message.Phrase("Overloaded"),
		session.ReasonNetwork:    message.Phrase("No network"),
		session.ReasonContext:    message.Phrase("Context full"),
		session.ReasonCrashed:    message.Phrase("Crashed"),
	}
)

// State names a state.
func State(l language.Language, state session.State) string { return l.Phrase(stateNames[state]) }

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
		return l.Tr("Needs your input")
	}
	return l.Phrase(cmp.Or(reasonNames[s.Reason.In(s.State)], stateNames[s.State]))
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

// Usage is as in "agent: 82% of its 5 h limit".
func Usage(l language.Language, limit session.AccountLimit) string {
	if limit.WindowMinutes <= 0 {
		return l.Tr("{account}: {percent}% of its limit", limit.String(), limit.Percent())
	}
	window := Elapsed(l, time.Duration(limit.WindowMinutes)*time.Minute)
	return l.Tr("{account}: {percent}% of its {window} limit", limit.String(), limit.Percent(), window)
}

// Limit is [Usage], and when that resets.
func Limit(l language.Language, limit session.AccountLimit, now time.Time) string {
	if limit.ResetsAt.IsZero() {
		return Usage(l, limit)
	}
	return l.Tr("{usage}, resets {time}", Usage(l, limit), Clock(l, limit.ResetsAt, now))
}

// Counts says how many sessions are in each state, as in "Needs approval 1 · Running 2".
func Counts(l language.Language, s *session.Snapshot) string {
	var parts []string
	for state, n := range slices.Backward(s.CountByState()) {
		if n > 0 {
			parts = append(parts, State(l, session.State(state))+" "+strconv.Itoa(n))
		}
	}
	for _, host := range s.Hosts {
		if !host.Offline.IsZero() {
			parts = append(parts, l.Tr("{host} is offline", host.Name))
		}
	}
	return cmp.Or(Join(parts...), l.Tr("No agents are running"))
}

// Match reports whether each word of a search is in one of the fields, in any case.
func Match(search string, fields ...string) bool {
	text := strings.ToLower(strings.Join(fields, " "))
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// Hotkey writes "ctrl+alt+j" as "Ctrl+Alt+J".
func Hotkey(chord string) string {
	keys := strings.Split(strings.ReplaceAll(chord, " ", ""), "+")
	for i, name := range keys {
		first := min(1, len(name))
		keys[i] = strings.ToUpper(name[:first]) + name[first:]
	}
	return strings.Join(keys, "+")
}

// HotkeyProblem translates a status's, which is the hotkey and then a phrase.
func HotkeyProblem(l language.Language, problem string) string {
	chord, cause, ok := strings.Cut(strings.TrimPrefix(problem, "hotkey "), ": ")
	if !ok {
		return problem
	}
	return l.Tr("hotkey {hotkey}: {cause}", chord, l.Phrase(cause))
}
