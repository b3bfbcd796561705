package control

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/viewer"
	"agentdeck/ui/presence"
	"agentdeck/ui/raise"
)

// Nothing tells us when the person turns to a pane, so we ask: soon after an
// alert, when they are likeliest to, and then ever more rarely.
const (
	firstGlance = time.Second
	lastGlance  = 30 * time.Second
)

// WatchGaze ends the error and done alerts of sessions that the person is looking at, until ctx ends.
func WatchGaze(ctx context.Context, c *coordinator.Coordinator) {
	news := make(chan struct{}, 1)
	go func() {
		var known []session.Alert
		for status := range c.Follow(ctx) {
			if slices.ContainsFunc(status.Alerts, func(a session.Alert) bool { return !a.Kind.Blocked() && !slices.Contains(known, a) }) && len(news) == 0 {
				news <- struct{}{}
			}
			known = status.Alerts
		}
	}()
	var again <-chan time.Time
	for wait := firstGlance; ; wait = min(2*wait, lastGlance) {
		select {
		case <-ctx.Done():
			return
		case <-news:
			wait = firstGlance
		case <-again:
		}
		again = nil
		if glance(ctx, c) {
			again = time.After(wait)
		}
	}
}

// glance reports whether an alert is left that a later look could end.
func glance(ctx context.Context, c *coordinator.Coordinator) bool {
	var done, seen []string
	unread := 0
	for _, a := range c.Status().Alerts {
		switch a.Kind {
		case session.Done:
			done = append(done, a.Session)
		case session.Error: // it often comes just after the prompt, when the person may have left already
			seen = append(seen, viewedSince(ctx, c, []string{a.Session}, a.Since)...)
		default:
			continue
		}
		unread++
	}
	seen = append(seen, Viewed(ctx, c, done)...)
	for _, id := range seen {
		c.Viewed(id)
	}
	return len(seen) < unread
}

// Viewed returns those of the ids whose sessions the person is provably looking at.
func Viewed(ctx context.Context, c *coordinator.Coordinator, ids []string) []string {
	return viewedSince(ctx, c, ids, time.Time{})
}

// viewedSince is like [Viewed], but no input up to the given time proves that the person is there.
func viewedSince(ctx context.Context, c *coordinator.Coordinator, ids []string, since time.Time) (viewed []string) {
	var sessions []*session.Session
	for _, id := range ids {
		if s, err := c.Session(id); err == nil && s.Host == session.Local && s.Task == "" {
			sessions = append(sessions, s)
		}
	}
	desktop := viewer.Desktop{
		InFront: raise.InFront,
		Present: func(ctx context.Context, t session.Terminal) bool { return presence.Present(ctx, t, since) },
	}
	for _, s := range viewer.Viewed(ctx, multiplexer.Kinds(), sessions, desktop) {
		viewed = append(viewed, s.ID)
	}
	return viewed
}
