package control

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers"
)

// foundWithin is how long after a start the sessions that live in a CLI's daemon may take to be listed.
const foundWithin = 5 * time.Second

// keepUnsent has each session that ended with prompts unsent listed as ended, so that they can be read and moved.
// A session that shares its process with others is known to have ended only once all have had time to be found.
func (r *Router) keepUnsent(sessions []session.Session, allFound bool) {
	for _, p := range r.outbox.all() {
		key := p.key()
		i := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == key })
		listed := i >= 0
		switch {
		case r.progressOf(key).busy, listed && !sessions[i].Ended:
		case !listed && providers.Alive(key) && (key.Thread == "" || !allFound):
		case p.Continue: // it means nothing to another session
			_ = r.outbox.remove(p) // a file that stays is dropped at the next start
			r.stir()
		case !listed:
			r.listEnded(p)
		}
	}
}

func (r *Router) listEnded(p prompt) {
	queued, unconfirmed := r.outbox.of(p.key())
	if len(queued)+len(unconfirmed) == 0 {
		return
	}
	place := session.Place{Provider: p.ID[:max(0, strings.LastIndexByte(p.ID, '-'))]}
	box := session.Outbox{Queued: len(queued), Unconfirmed: len(unconfirmed)}
	r.deck.Post(session.Update{Key: p.key(), Place: &place, Outbox: &box, Gone: true, Died: true})
}

// move puts a session's queued prompts at the end of another's queue. Unconfirmed ones stay, since they may have arrived.
func (r *Router) move(from *session.Session, id string) (string, error) {
	to, err := r.deck.Session(id)
	if err != nil {
		return "", err
	}
	if to.Host != session.Local || to.Key == from.Key {
		return "", fmt.Errorf("the prompts of %s can only move to another session on its machine", from.ID)
	}
	if err := to.Check(session.OpQueue); err != nil {
		return "", err
	}
	queued, _ := r.outbox.of(from.Key)
	for i, p := range queued {
		if err := r.moveOne(p, to); err != nil {
			return "", fmt.Errorf("moved %s, and the rest stay: %w", prompts(i), err)
		}
	}
	r.publish(to)
	return fmt.Sprintf("Moved %s to %s", prompts(len(queued)), to.ID), nil
}

func (r *Router) moveOne(p prompt, to *session.Session) error {
	if err := r.agents.CheckPrompt(to, p.Text); err != nil {
		return err
	}
	if _, err := r.outbox.add(to, p.Text, p.Continue); err != nil {
		return err
	}
	return r.outbox.remove(p)
}
