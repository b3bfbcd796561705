// Package menu lists what the tray offers.
package menu

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/language"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

// maxListed is how many sessions the menu has, if the window can show the rest.
const maxListed = 20

// Item is a line of the menu. With neither an intent nor items it is a note, and without a label too, a separator.
type Item struct {
	Label  string
	Intent session.Intent
	// Checkable items show whether they are Checked.
	Checkable, Checked bool
	Items              []Item
}

// builder makes one menu.
type builder struct {
	language.Language
	snapshot *session.Snapshot
	windowed bool
	now      time.Time
}

// Of returns the menu. It holds no count of tokens or tool, so it stays the same while agents merely work.
func Of(s *session.Snapshot, windowed bool, now time.Time) []Item {
	b := builder{Language: language.Of(s.Prefs), snapshot: s, windowed: windowed, now: now}
	separator := []Item{{}}
	return slices.Concat(b.sessions(), b.offers(), separator, b.settings(), separator, b.notes(), b.commands())
}

// NextChange returns when a wait in the menu will next read differently, or zero if it shows none.
func NextChange(s *session.Snapshot, now time.Time) (next time.Time) {
	for i := range s.Sessions {
		agent := &s.Sessions[i]
		if urgency(s, agent) == 0 || agent.Since.IsZero() {
			continue
		}
		waited := max(0, now.Sub(agent.Since))
		next = attention.Earliest(next, now.Add(time.Minute-waited%time.Minute))
	}
	return next
}

// urgency is greater than zero for a session that waits for the person.
func urgency(s *session.Snapshot, agent *session.Session) int {
	switch {
	case agent.State.Blocked():
		return int(session.NeedsApproval)
	case agent.State.Alerts() && s.HasAlert(agent.ID):
		return int(agent.State)
	}
	return 0
}

// sessions has the most urgent first, and of those the longest wait. The others keep their order of arrival.
func (b builder) sessions() (items []Item) {
	s := b.snapshot
	if s.Demo {
		items = append(items, Item{Label: b.Tr("Demo: these agents are scripted")})
	}
	if len(s.Sessions) == 0 {
		items = append(items, Item{Label: b.Tr("No agents are running")})
	}
	type ranked struct {
		*session.Session
		urgency int
	}
	var agents []ranked
	for i := range s.Sessions {
		agents = append(agents, ranked{Session: &s.Sessions[i], urgency: urgency(s, &s.Sessions[i])})
	}
	slices.SortStableFunc(agents, func(x, y ranked) int {
		if x.urgency != y.urgency || x.urgency == 0 {
			return cmp.Compare(y.urgency, x.urgency)
		}
		return x.Since.Compare(y.Since)
	})
	for i, agent := range agents {
		if i == maxListed && b.windowed {
			return append(items, Item{Label: b.Tr("{count} more in the window", len(agents)-i), Intent: session.Intent{Op: session.OpShowWindow}})
		}
		items = append(items, Item{Label: b.label(agent.Session, agent.urgency > 0), Intent: session.Intent{Op: session.OpFocus, Target: agent.ID}})
	}
	return items
}

func (b builder) label(agent *session.Session, waits bool) string {
	parts := []string{agent.ID, words.Standing(b.Language, agent)}
	if waits && !agent.Since.IsZero() {
		parts = append(parts, words.Elapsed(b.Language, b.now.Sub(agent.Since)))
	}
	if agent.MayBeWaiting {
		parts = append(parts, b.Tr("agentdeck run would tell"))
	}
	if agent.Mode == session.Auto {
		parts = append(parts, "AUTO")
	}
	if agent.Context.NearlyFull() {
		parts = append(parts, b.Tr("context nearly full"))
	}
	parts = append(parts, words.Shorten(agent.Title, 40))
	if agent.Muted {
		parts = append(parts, b.Tr("Muted"))
	}
	return words.Join(parts...)
}

func (b builder) offers() (items []Item) {
	s := b.snapshot
	if s.Mail.Unread > 0 {
		mail := Item{Label: b.Tr("Mail for you: {count} unread", s.Mail.Unread)}
		if b.windowed {
			mail.Intent = session.Intent{Op: session.OpShowWindow, Target: session.Human}
		}
		items = append(items, mail)
	}
	items = append(items, b.continuesAtReset()...)
	switch {
	case s.Lost == 1:
		return append(items, reopen(b.Tr("Reopen 1 lost session")), dismiss(b.Tr("Dismiss 1 lost session")))
	case s.Lost > 1:
		return append(items, reopen(b.Tr("Reopen {count} lost sessions", s.Lost)), dismiss(b.Tr("Dismiss {count} lost sessions", s.Lost)))
	}
	return items
}

func reopen(label string) Item {
	return Item{Label: label, Intent: session.Intent{Op: session.OpReopen}}
}

func dismiss(label string) Item {
	return Item{Label: label, Intent: session.Intent{Op: session.OpDismissLost}}
}

// continuesAtReset offers, once for each limit, to continue the sessions that it has stopped.
func (b builder) continuesAtReset() (items []Item) {
	var offered []*session.Session
	for i := range b.snapshot.Sessions {
		agent := &b.snapshot.Sessions[i]
		if !agent.StoppedAtLimit() || slices.Contains(offered, agent) {
			continue
		}
		stop := b.snapshot.LimitStopOf(agent.ID)
		if !stop.OffersContinue() {
			continue
		}
		offered = append(offered, stop.Sessions...)
		label := b.Tr("Continue {session} at the reset, {time}", agent.ID, b.dated(stop.ResetsAt))
		if others := len(stop.Sessions) - 1; others > 0 {
			label = b.Tr("Continue {session} and {count} more at the reset, {time}", agent.ID, others, b.dated(stop.ResetsAt))
		}
		items = append(items, Item{Label: label, Intent: session.Intent{Op: session.OpContinueAtReset, Target: agent.ID}})
	}
	return items
}

// dated has the date even for today, since the menu may stay as it is past midnight.
func (b builder) dated(t time.Time) string { return t.In(b.now.Location()).Format(b.Tr("Jan 2 15:04")) }

func (b builder) notes() (items []Item) {
	s := b.snapshot
	note := func(text string) { items = append(items, Item{Label: words.Shorten(text, 200)}) }
	for _, l := range s.Limits() {
		used := b.Tr("{usage} at {time}", words.Usage(b.Language, l), b.dated(l.At))
		if !l.ResetsAt.IsZero() {
			used = b.Tr("{usage}, resets {time}", used, b.dated(l.ResetsAt))
		}
		note(used)
	}
	if s.Board.State != "" {
		board := s.Board
		state := b.Phrase(board.State.Label())
		if board.Port != "" {
			state += " (" + board.Port + ")"
		}
		note(strings.TrimSuffix(b.Tr("Board: {state}", state)+": "+b.Phrase(board.Fix), ": "))
	}
	for _, host := range s.Hosts {
		if !host.Offline.IsZero() {
			note(b.Tr("{host} is offline since {time}: {cause}", host.Name, b.dated(host.Offline), message.Received(host.Problem, host.ProblemDetail)))
		}
	}
	if s.AdvisesRelay() {
		note(b.Tr("To control agents, start them with agentdeck run"))
	}
	if s.HotkeyProblem != "" {
		note(words.Shorten(words.HotkeyProblem(b.Language, s.HotkeyProblem), 120))
	}
	for _, problem := range s.Problems {
		note(words.Shorten(b.Error(problem), 120))
	}
	return items
}

func (b builder) commands() (items []Item) {
	if b.windowed {
		items = append(items, Item{Label: b.Tr("Show window"), Intent: session.Intent{Op: session.OpShowWindow}})
	}
	return append(items, Item{Label: b.Tr("Quit"), Intent: session.Intent{Op: session.OpQuit}})
}
