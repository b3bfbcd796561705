package focus

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/viewer"
	"agentdeck/ui/presence"
	"agentdeck/ui/raise"
)

// Nothing tells us when the person turns to a pane, so we ask: soon after an
// alert, when they are likeliest to, and then ever more rarely.
const (
	firstCheck   = time.Second
	longestCheck = 30 * time.Second
)

// ClearViewedAlerts ends the error and done alerts of sessions that the person is looking at, until ctx ends.
func (f *Focuser) ClearViewedAlerts(ctx context.Context, c *coordinator.Coordinator) {
	newAlert := wake.NewSignal()
	go signalNewAlerts(ctx, c, newAlert)
	waits := wake.NewBackoff(firstCheck, longestCheck)
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-newAlert:
			waits.Reset()
		case <-again:
		}
		again = nil
		remaining := f.clearViewed(ctx, c)
		if remaining {
			again = time.After(waits.Next())
		}
	}
}

// signalNewAlerts notifies at each error or done alert, until ctx ends.
func signalNewAlerts(ctx context.Context, c *coordinator.Coordinator, signal wake.Signal) {
	var known []session.Alert
	for status := range c.Follow(ctx) {
		for _, a := range status.Alerts {
			if !a.Kind.Blocked() && !slices.Contains(known, a) {
				signal.Notify()
			}
		}
		known = status.Alerts
	}
}

// clearViewed reports whether an alert is left that a later check could end.
func (f *Focuser) clearViewed(ctx context.Context, c *coordinator.Coordinator) bool {
	var done, seen []string
	unread := 0
	for _, a := range c.Status().Alerts {
		switch a.Kind {
		case session.Done:
			done = append(done, a.Session)
		case session.Error: // it often comes just after the prompt, when the person may have left already
			seen = append(seen, f.viewedSince(ctx, c, []string{a.Session}, a.Since)...)
		default:
			continue
		}
		unread++
	}
	seen = append(seen, f.Viewed(ctx, c, done)...)
	for _, id := range seen {
		c.Viewed(id)
	}
	return len(seen) < unread
}

// Viewed returns those of the ids whose sessions the person is provably looking at.
func (f *Focuser) Viewed(ctx context.Context, c *coordinator.Coordinator, ids []string) []string {
	return f.viewedSince(ctx, c, ids, time.Time{})
}

// viewedSince is like [Focuser.Viewed], but no input up to the given time proves that the person is there.
func (f *Focuser) viewedSince(ctx context.Context, c *coordinator.Coordinator, ids []string, since time.Time) (viewed []string) {
	var sessions []*session.Session
	for _, id := range ids {
		s, err := c.Session(id)
		if err == nil && s.Host == session.Local && s.Task == "" {
			sessions = append(sessions, s)
		}
	}
	desktop := viewer.Desktop{
		InFront: raise.InFront,
		Present: func(ctx context.Context, t session.Terminal) bool { return presence.Present(ctx, t, since) },
	}
	for _, s := range viewer.Viewed(ctx, f.terminals, sessions, desktop) {
		viewed = append(viewed, s.ID)
	}
	return viewed
}
