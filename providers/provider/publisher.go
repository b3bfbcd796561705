package provider

import (
	"reflect"
	"slices"

	"agentdeck/core/session"
)

// Publisher posts a watcher's updates, and drops repeats.
type Publisher struct {
	Post func(session.Update)
	// Last is the newest that was published.
	Last session.Update
}

// Publish posts u unless it equals the last. One-off claims are always posted, before u's own.
func (p *Publisher) Publish(u session.Update, once ...session.Claim) {
	if len(once) == 0 && reflect.DeepEqual(u, p.Last) {
		return
	}
	p.Last = u
	u.Claims = slices.Concat(once, u.Claims)
	p.Post(u)
}
