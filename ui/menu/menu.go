// Package menu lists what the person can choose. The tray and the window are both built from it.
package menu

import (
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// Item is a line of the menu. With neither an intent nor items it is a note, and without a label too, a separator.
type Item struct {
	Label  string
	Intent session.Intent
	// Checkable items show whether they are Checked.
	Checkable, Checked bool
	Items              []Item
}

// Of returns the menu. It holds no count of tokens or tool, so it stays the same while agents merely work.
func Of(s *session.Snapshot, windowed bool) []Item {
	separator := []Item{{}}
	return slices.Concat(sessions(s), separator, settings(s, windowed), separator, notes(s), commands(windowed))
}

func sessions(s *session.Snapshot) (items []Item) {
	if s.Demo {
		items = append(items, Item{Label: "Demo: these agents are scripted"})
	}
	if len(s.Sessions) == 0 {
		items = append(items, Item{Label: "No agents are running"})
	}
	for i := range s.Sessions {
		agent := &s.Sessions[i]
		label := agent.ID + " · " + agent.Label()
		if agent.MayBeWaiting {
			label += " (agentdeck run would tell)"
		}
		if agent.Mode == session.Auto {
			label += " · AUTO"
		}
		if agent.Context.NearlyFull() {
			label += " · context nearly full"
		}
		if agent.Title != "" {
			label += " · " + shorten(agent.Title, 40)
		}
		if agent.Muted {
			label += " (muted)"
		}
		items = append(items, Item{Label: label, Intent: session.Intent{Op: session.OpFocus, Target: agent.ID}})
	}
	items = append(items, continuesAtReset(s)...)
	if s.Lost > 0 {
		items = append(items,
			Item{Label: "Reopen " + s.LostSessions(), Intent: session.Intent{Op: session.OpReopen}},
			Item{Label: "Dismiss " + s.LostSessions(), Intent: session.Intent{Op: session.OpDismissLost}})
	}
	return items
}

// continuesAtReset offers, once for each limit, to continue the sessions that it has stopped.
func continuesAtReset(s *session.Snapshot) (items []Item) {
	var offered []*session.Session
	for i := range s.Sessions {
		agent := &s.Sessions[i]
		stop := s.LimitStopOf(agent.ID)
		if !stop.OffersContinue() || slices.Contains(offered, agent) {
			continue
		}
		offered = append(offered, stop.Sessions...)
		items = append(items, Item{
			Label:  "Continue " + stop.Who() + " at the reset, " + dated(stop.ResetsAt),
			Intent: session.Intent{Op: session.OpContinueAtReset, Target: agent.ID},
		})
	}
	return items
}

// limitLabel gives times by the clock, since nothing redraws a menu as time passes.
func limitLabel(l session.AccountLimit) string {
	label := fmt.Sprintf("%s: %s %d%% used at %s", shorten(l.String(), 60), l.Name(), l.Percent(), dated(l.At))
	if l.ResetsAt.IsZero() {
		return label
	}
	return label + ", resets " + dated(l.ResetsAt)
}

func dated(t time.Time) string { return t.In(zone.Now().Location()).Format("Jan 2 15:04") }

func notes(s *session.Snapshot) (items []Item) {
	for _, l := range s.Limits() {
		items = append(items, Item{Label: limitLabel(l)})
	}
	if s.Board.State != "" {
		items = append(items, Item{Label: shorten("Board: "+s.Board.String(), 200)})
	}
	for _, host := range s.Hosts {
		if !host.Offline.IsZero() {
			items = append(items, Item{Label: shorten(host.String(), 200)})
		}
	}
	if s.NoTmux {
		items = append(items, Item{Label: "No tmux; for controls, start agents with agentdeck run"})
	}
	if s.HotkeyProblem != "" {
		items = append(items, Item{Label: shorten(s.HotkeyProblem, 120)})
	}
	for _, problem := range s.Problems {
		items = append(items, Item{Label: shorten(problem.Text, 120)})
	}
	return items
}

func commands(windowed bool) (items []Item) {
	if windowed {
		items = append(items, Item{Label: "Show window", Intent: session.Intent{Op: session.OpShowWindow}})
	}
	return append(items, Item{Label: "Quit", Intent: session.Intent{Op: session.OpQuit}})
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
