package provider

import (
	"reflect"
	"slices"

	"agentdeck/core/session"
)

// Outlet posts a watcher's updates, but for those that say nothing new.
type Outlet struct {
	Post func(session.Update)
	// Last is the newest that was published.
	Last session.Update
}

// Publish posts u unless it is the last again. One-off claims are always news, and go before u's own.
func (o *Outlet) Publish(u session.Update, once ...session.Claim) {
	if len(once) > 0 || !reflect.DeepEqual(u, o.Last) {
		o.Last = u
		u.Claims = slices.Concat(once, u.Claims)
		o.Post(u)
	}
}
