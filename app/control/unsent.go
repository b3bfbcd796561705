package control

import (
	"fmt"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// foundWithin is how long a session that lives in a CLI's daemon may take to be listed, after a start or its terminal's end.
const foundWithin = 5 * time.Second

// conversation is one that a CLI's own channel reaches, and that may so go on under another session.
type conversation struct {
	provider, id string
	// unlisted is when its session left the list, or zero.
	unlisted time.Time
}

// conversations are those of the sessions that have prompts queued.
type conversations map[session.Key]conversation

// followConversations gives the queue of a session that has left the list to the one in which its conversation
// goes on, as when a thread in a CLI's daemon loses its terminal, or gets one. It forgets those that find none in time.
func (r *Router) followConversations(known conversations, sessions []session.Session) {
	for i := range sessions {
		if s := &sessions[i]; s.Host == session.Local && s.Channel && s.Conversation != "" && s.Queued > 0 {
			known[s.Key] = conversation{provider: s.Provider, id: s.Conversation}
		}
	}
	for key, c := range known {
		if s := findKey(sessions, key); s != nil {
			if s.Ended || s.Queued == 0 {
				delete(known, key)
			}
			continue
		}
		next := c.find(sessions)
		switch {
		case r.progressOf(key).busy: // its end stirs the queue
		case next != nil:
			_, _ = r.moveQueue(key, next) // what stays is listed as unsent
			delete(known, key)
		case c.unlisted.IsZero():
			c.unlisted = time.Now()
			known[key] = c
			time.AfterFunc(foundWithin, r.stir)
		case time.Since(c.unlisted) >= foundWithin:
			delete(known, key)
		}
	}
}

// find returns the session that has the conversation, or nil.
func (c conversation) find(sessions []session.Session) *session.Session {
	for i := range sessions {
		if s := &sessions[i]; s.Host == session.Local && s.Channel && s.Provider == c.provider && s.Conversation == c.id {
			return s
		}
	}
	return nil
}

func findKey(sessions []session.Session, key session.Key) *session.Session {
	for i := range sessions {
		if sessions[i].Key == key {
			return &sessions[i]
		}
	}
	return nil
}

// keepUnsent has each session that ended with prompts unsent listed as ended, so that they can be read and moved.
// A session that shares its process with others is known to have ended only once all have had time to be found.
func (r *Router) keepUnsent(sessions []session.Session, followed conversations, allFound bool) {
	for _, p := range r.outbox.all() {
		key := p.key()
		s := findKey(sessions, key)
		_, mayGoOn := followed[key]
		switch {
		case r.progressOf(key).busy, mayGoOn:
		case s != nil && !s.Ended:
		case s == nil && proc.Alive(key) && (key.Thread == "" || !allFound):
		case p.Continue: // it means nothing to another session
			_ = r.outbox.remove(p) // a file that stays is dropped at the next start
			r.stir()
		case s == nil:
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
	moved, err := r.moveQueue(from.Key, to)
	if err != nil {
		return "", fmt.Errorf("moved %s, and the rest stay: %w", prompts(moved), err)
	}
	return fmt.Sprintf("Moved %s to %s", prompts(moved), to.ID), nil
}

func (r *Router) moveQueue(from session.Key, to *session.Session) (moved int, _ error) {
	defer r.publish(to)
	queued, _ := r.outbox.of(from)
	for i, p := range queued {
		if err := r.moveOne(p, to); err != nil {
			return i, err
		}
	}
	return len(queued), nil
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
