// Package awake keeps the machine from sleeping while agents run, if the person prefers that.
package awake

import (
	"context"
	"slices"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// Run follows the deck until it or ctx ends. It reports how each attempt went, and nil when none is needed.
func Run(ctx context.Context, d deck.Follower, report func(error)) {
	release := func() {}
	held := false
	defer func() { release() }()
	for status, err := range d.Follow(ctx) {
		wanted := err == nil && status.Prefs.KeepAwake && slices.ContainsFunc(status.Sessions, working)
		if wanted == held {
			continue
		}
		release()
		release = func() {}
		held = wanted
		if !wanted {
			report(nil)
			continue
		}
		undo, holdErr := hold(ctx)
		if holdErr != nil {
			report(holdErr)
			continue
		}
		release = undo
	}
}

// working leaves out an agent that has gone quiet, lest a hung one drain the battery.
func working(s session.Session) bool {
	return s.State == session.Running && s.Host == session.Local && s.QuietSince.IsZero()
}
