// Package answer has the rules by which a person's key or click becomes an answer. Every view that answers goes through it.
package answer

import (
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

const (
	// Settle is how long after a change a key is taken to be meant for what was there before.
	Settle = 600 * time.Millisecond
	// ConfirmKey confirms a rule. It is no digit, so that a key which repeats confirms nothing.
	ConfirmKey = "y"
)

var (
	errEarly  = message.New("answer_too_early", "the dialog has just changed, so that key was dropped")
	errUnseen = message.New("answer_not_seen", "scroll through all of it first")
)

// Guard follows one view of a session. It gives an answer only for what has been wholly in view, unchanged, for [Settle].
// An option that adds a rule takes a second step, in which the same holds for the rule. The zero value shows nothing.
type Guard struct {
	peek session.Peek
	// confirming is the option whose rule is on show, from 1, or zero.
	confirming int
	// changed is when what is on show last did, or a key came too early for it.
	changed time.Time
	// seen has the rows that have been in view, and unseen counts the others that have text. Until counted, that is not known.
	seen    map[int]bool
	unseen  int
	counted bool
}

// Show takes the newest look at the session, and reports whether that is of another dialog.
func (g *Guard) Show(peek session.Peek, now time.Time) (changed bool) {
	changed = peek.Fingerprint != g.peek.Fingerprint
	g.peek = peek
	if changed {
		g.restart(0, now)
	}
	return changed
}

func (g *Guard) restart(confirming int, now time.Time) {
	g.confirming = confirming
	g.Rewrap()
	g.Pause(now)
}

// Peek returns what to draw: the session's, or while [Guard.Confirming], the rule alone.
func (g *Guard) Peek() session.Peek {
	if !g.Confirming() {
		return g.peek
	}
	return session.Peek{Text: g.peek.Options[g.confirming-1].Rule, Question: true, Held: true}
}

// Confirming reports whether a rule is on show, and waits for [Guard.Confirm] or [Guard.Cancel].
func (g *Guard) Confirming() bool { return g.confirming > 0 && g.confirming <= len(g.peek.Options) }

// Open reports whether there is anything to answer.
func (g *Guard) Open() bool { return len(g.peek.Options) > 0 }

// See notes that count rows are in view, from the one at index first, which may be negative. rows are all that must be seen.
func (g *Guard) See(rows []string, first, count int) {
	if g.seen == nil {
		g.seen = map[int]bool{}
	}
	g.counted = true
	g.unseen = 0
	for i, row := range rows {
		if i >= first && i < first+count {
			g.seen[i] = true
		}
		if !g.seen[i] && strings.TrimSpace(row) != "" {
			g.unseen++
		}
	}
}

// Rewrap forgets what has been seen, as it must when the rows break elsewhere.
func (g *Guard) Rewrap() {
	g.seen = nil
	g.counted = false
}

// Unseen is how many rows have yet to be in view.
func (g *Guard) Unseen() int { return g.unseen }

// Pause starts the wait again. Call it after an answer, since the next dialog may look just the same.
func (g *Guard) Pause(now time.Time) { g.changed = now }

// Ready reports whether [Guard.Pick], or while confirming [Guard.Confirm], would be taken.
func (g *Guard) Ready(now time.Time) bool { return g.Open() && g.refusal(now) == nil }

func (g *Guard) refusal(now time.Time) error {
	switch {
	case !g.counted || g.unseen > 0:
		return errUnseen
	case now.Sub(g.changed) < Settle:
		return errEarly
	}
	return nil
}

// check refuses a key that comes too soon, and starts the wait again, so that a key which is held down answers only once.
func (g *Guard) check(now time.Time) error {
	err := g.refusal(now)
	if err != nil {
		g.Pause(now)
	}
	return err
}

// Pick returns the answer for an option, from 1, with no session filled in.
// If the option adds a rule, there is no answer yet, and the guard is [Guard.Confirming].
func (g *Guard) Pick(option int, now time.Time) (session.Answer, error) {
	if g.Confirming() {
		return session.Answer{}, session.ErrUnconfirmed
	}
	if err := g.check(now); err != nil {
		return session.Answer{}, err
	}
	a := session.Answer{Fingerprint: g.peek.Fingerprint, Option: option}
	picked, err := g.peek.Option(a)
	if err != nil {
		return session.Answer{}, err
	}
	if picked.Rule != "" {
		g.restart(option, now)
		return session.Answer{}, nil
	}
	return a, nil
}

// Confirm returns the answer that adds the rule on show, with no session filled in.
func (g *Guard) Confirm(now time.Time) (session.Answer, error) {
	if !g.Confirming() {
		return session.Answer{}, session.ErrSwapped
	}
	if err := g.check(now); err != nil {
		return session.Answer{}, err
	}
	return session.Answer{Fingerprint: g.peek.Fingerprint, Option: g.confirming, Rule: g.Peek().Text}, nil
}

// Cancel goes back from the rule to the request.
func (g *Guard) Cancel(now time.Time) { g.restart(0, now) }

// Label returns that of the option in an answer that the guard has just given.
func (g *Guard) Label(a session.Answer) string { return g.peek.Options[a.Option-1].Label }
