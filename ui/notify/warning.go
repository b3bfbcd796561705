package notify

import (
	"context"
	"maps"
	"time"

	"agentdeck/core/language"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// stopFollowsWithin is how long after the reading of a used-up limit the stop of its session may be seen.
const stopFollowsWithin = 3 * time.Second

// warnOfLimits tells once of each limit that is nearly used, and withdraws that when the window has reset.
// It returns how soon to call it again, or 0.
func (n *notifier) warnOfLimits(ctx context.Context, s *session.Snapshot) time.Duration {
	maps.DeleteFunc(n.warnings, func(slot int, expires time.Time) bool {
		over := len(s.Sessions) == 0 || time.Now().After(expires)
		if over {
			n.desktop.withdraw(ctx, slot)
		}
		return over
	})
	owed := n.ledger.Warnings(s, time.Now())
	if len(owed) == 0 {
		return 0
	}
	now := zone.Now()
	if s.Prefs.Silent(now) {
		return offerAgainAfter
	}
	for _, l := range owed {
		wait := l.At.Add(stopFollowsWithin).Sub(now)
		if l.UsedPercent >= 100 && wait > 0 && wait <= stopFollowsWithin {
			return wait
		}
		n.slots++
		n.show(ctx, warningOf(language.Of(s.Prefs), n.slots, l, now))
		if n.unserved {
			return 0 // a server that starts says so
		}
		n.ledger.Warned(l)
		if n.warnings == nil {
			n.warnings = map[int]time.Time{}
		}
		n.warnings[n.slots] = l.Expires()
	}
	return 0
}

func warningOf(lang language.Language, slot int, l session.AccountLimit, now time.Time) notice {
	n := notice{slot: slot, state: session.Error, language: lang}
	n.summary = lang.Tr("{account} has used {percent}% of its {limit}", l.Account, l.Percent(), l.Called())
	if !l.ResetsAt.IsZero() {
		n.body = lang.Tr("It resets at {time}.", session.ClockTime(l.ResetsAt, now))
	}
	return n
}
