package notify

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

const (
	// settleFor is how long news waits for its title and tool, and for more news.
	settleFor = 400 * time.Millisecond
	// settleAtMost bounds that wait while news keeps coming.
	settleAtMost = 2 * time.Second
	// burstLasts is how long a notification takes in later news, in place of another one.
	burstLasts = 5 * time.Second
)

// notifier shows what the ledger says is due, and takes it back when its cause ends.
type notifier struct {
	desktop desktop
	viewed  Viewed
	ledger  *attention.Ledger
	log     *slog.Logger
	// waiting has, by session id, when each notice that is owed was first seen.
	waiting map[string]time.Time
	banners []*banner // oldest first
	slots   int
	// offered is how many lost sessions the person was last offered.
	offered int
	// unserved is set while the lack of a server has been logged.
	unserved bool
}

// banner is a notification whose cause still stands.
type banner struct {
	events []event
	shown  notice
	opened time.Time
}

// update makes the desktop match the snapshot. It returns how soon to call it again, or 0.
func (n *notifier) update(ctx context.Context, s *session.Snapshot) time.Duration {
	wanted := n.ledger.Wanted(s)
	standing := eventsOf(s)
	for _, owed := range wanted { // news takes the place of what was told of its session before
		delete(standing, owed.Session)
	}
	n.banners = slices.DeleteFunc(n.banners, func(b *banner) bool { return !n.revise(ctx, b, standing) })
	if wait := n.settling(wanted, time.Now()); wait > 0 {
		return wait
	}
	if len(wanted) == 0 {
		return 0
	}
	due, again := n.ledger.Due(wanted, s.Prefs, zone.Now(), func(ids []string) []string { return n.viewed(ctx, ids) })
	if len(due) == 0 {
		return again
	}
	news := make([]event, len(due))
	for i, notice := range due {
		news[i] = eventOf(s, notice)
	}
	if !n.tell(ctx, news, s.Prefs.Sound, time.Now()) {
		return 0 // a server that starts says so
	}
	n.ledger.Settle(due...)
	for _, notice := range due {
		delete(n.waiting, notice.Session)
	}
	return again
}

// settling returns how much longer the notices wait for their words, and for more news.
func (n *notifier) settling(wanted []attention.Notice, now time.Time) time.Duration {
	waiting := map[string]time.Time{}
	var oldest, newest time.Duration = 0, settleFor
	for _, notice := range wanted {
		seen := cmp.Or(n.waiting[notice.Session], now)
		waiting[notice.Session] = seen
		if age := now.Sub(seen); age < 2*settleAtMost { // an older one is held back, and no part of this burst
			oldest = max(oldest, age)
			newest = min(newest, age)
		}
	}
	n.waiting = waiting
	return min(settleFor-newest, settleAtMost-oldest)
}

// revise brings a banner up to date in silence, and reports whether anything is left of it.
func (n *notifier) revise(ctx context.Context, b *banner, events map[string]event) bool {
	var standing []event
	for _, old := range b.events {
		if e := events[old.session]; e.same(old) {
			standing = append(standing, e)
		}
	}
	b.events = standing
	if len(standing) == 0 {
		n.desktop.withdraw(ctx, b.shown.slot)
		return false
	}
	if next := noticeOf(b.shown.slot, standing); next != b.shown {
		b.shown = next
		next.revision = true
		n.show(ctx, next)
	}
	return true
}

// tell shows news in a banner of its own, or with no sound in one that has just opened.
// It reports false if there is no server. After any other failure it may yet appear, so another try could double it.
func (n *notifier) tell(ctx context.Context, news []event, sound bool, now time.Time) bool {
	b := banner{opened: now}
	older := n.banners
	if last := len(older) - 1; last >= 0 && now.Sub(older[last].opened) < burstLasts {
		b = *older[last]
		older = older[:last]
		sound = false
	} else {
		n.slots++
		b.shown.slot = n.slots
	}
	b.events = slices.Concat(b.events, news)
	b.shown = noticeOf(b.shown.slot, b.events)
	next := b.shown
	next.sound = sound
	n.show(ctx, next)
	if n.unserved {
		return false
	}
	n.banners = slices.Concat(older, []*banner{&b})
	return true
}

func (n *notifier) show(ctx context.Context, next notice) {
	err := n.desktop.show(ctx, next)
	if err != nil && !n.unserved && ctx.Err() == nil {
		n.log.Warn("notify", "session", next.session, "error", err)
	}
	n.unserved = errors.Is(err, errNoServer)
}
