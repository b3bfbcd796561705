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
	tests   Tests
	misses  Misses
	desktop desktop
	viewed  Viewed
	ledger  *attention.Ledger
	log     *slog.Logger
	absence absence
	// waiting has, by session id, when each notice that is owed was first seen.
	waiting map[string]time.Time
	banners []*banner // oldest first
	slots   int
	// warnings has, by slot, when each warning of a limit stops being true.
	warnings map[int]time.Time
	// offered is how many lost sessions the person was last offered.
	offered int
	// configError is the one that the person was last told of.
	configError string
	// showsMail is set while the notification of mail stands.
	showsMail bool
	// unserved is set while the lack of a server has been logged.
	unserved bool
}

// banner is a notification whose cause still stands.
type banner struct {
	kind   bannerKind
	events []event
	shown  notice
	opened time.Time
}

type bannerKind int

const (
	// newsBanner takes in further news for a moment.
	newsBanner bannerKind = iota
	// summaryBanner has what ended while the person was away.
	summaryBanner
	// limitBanner has the one event of a stop at a limit.
	limitBanner
)

// update makes the desktop match the snapshot. It returns how soon to call it again, or 0.
func (n *notifier) update(ctx context.Context, s *session.Snapshot) time.Duration {
	wanted := n.ledger.Wanted(s)
	standing := eventsOf(s)
	canWait := func(owed attention.Notice) bool { return eventOf(s, owed).canWait() }
	unseen, askAgain := n.absence.follow(ctx, standing, slices.ContainsFunc(wanted, canWait), time.Now())
	if len(unseen) > 0 {
		n.ledger.OweAgain(unseen)
		wanted = n.ledger.Wanted(s)
	}
	for _, owed := range wanted { // news takes the place of what was told of its session before
		delete(standing, owed.Session)
	}
	n.banners = slices.DeleteFunc(n.banners, func(b *banner) bool { return !n.revise(ctx, b, standing) })
	if n.absence.away {
		wanted = slices.DeleteFunc(wanted, canWait)
	}
	return soonest(askAgain, n.tellDue(ctx, s, wanted))
}

// tellDue shows those of the wanted notices that nothing holds back. It returns how soon to call it again, or 0.
func (n *notifier) tellDue(ctx context.Context, s *session.Snapshot, wanted []attention.Notice) time.Duration {
	wait := n.settling(wanted, time.Now())
	if wait > 0 && len(wanted) > 0 {
		return wait
	}
	due, again := n.ledger.Due(wanted, s.Prefs, zone.Now(), func(ids []string) []string { return n.viewed(ctx, ids) })
	sound := s.Prefs.Sound
	for _, b := range n.bannersFor(s, due) {
		served := n.tell(ctx, b, sound, time.Now())
		if !served {
			return 0 // a server that starts says so
		}
		sound = false
		again = soonest(again, n.absence.shown(b.events, time.Now()))
		var told []attention.Notice
		for _, e := range b.events {
			told = append(told, attention.Notice{Session: e.session})
			delete(n.waiting, e.session)
		}
		n.ledger.Settle(told...)
	}
	return again
}

// bannersFor sorts the notices into as few banners as their kinds allow.
func (n *notifier) bannersFor(s *session.Snapshot, due []attention.Notice) []banner {
	var limits []banner
	summary := banner{kind: summaryBanner}
	news := banner{kind: newsBanner}
	for _, notice := range due {
		e := eventOf(s, notice)
		switch {
		case e.atLimit:
			limits = append(limits, banner{kind: limitBanner, events: []event{e}})
		case n.absence.missed(e):
			summary.events = append(summary.events, e)
		default:
			news.events = append(news.events, e)
		}
	}
	return slices.DeleteFunc(append(limits, summary, news), func(b banner) bool { return len(b.events) == 0 })
}

// soonest returns the shortest of the waits, where 0 means none.
func soonest(waits ...time.Duration) (shortest time.Duration) {
	for _, wait := range waits {
		if wait > 0 && (shortest == 0 || wait < shortest) {
			shortest = wait
		}
	}
	return shortest
}

// settling returns how much longer the notices wait for their words, and for more news.
func (n *notifier) settling(wanted []attention.Notice, now time.Time) time.Duration {
	waiting := map[string]time.Time{}
	var oldest time.Duration
	newest := settleFor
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
	next := b.notice()
	if next != b.shown {
		b.shown = next
		next.revision = true
		n.show(ctx, next)
	}
	return true
}

// tell shows a banner, or with no sound adds its news to one that has just opened.
// It reports false if there is no server. After any other failure it may yet appear, so another try could double it.
func (n *notifier) tell(ctx context.Context, b banner, sound bool, now time.Time) bool {
	older := n.banners
	last := len(older) - 1
	joinsLast := last >= 0 && b.kind == newsBanner && older[last].kind == newsBanner && now.Sub(older[last].opened) < burstLasts
	if joinsLast {
		news := b.events
		b = *older[last]
		b.events = slices.Concat(b.events, news)
		older = older[:last]
		sound = false
	} else {
		n.slots++
		b.shown.slot = n.slots
		b.opened = now
	}
	b.shown = b.notice()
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
