package queue

import (
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// foundWithin is how long a session that lives in a CLI's daemon may take to be listed, after a start or its terminal's end.
const foundWithin = 5 * time.Second

// conversation is one that AgentDeck reaches through the CLI's own channel. It can outlive its session, and go on in another.
type conversation struct {
	provider, id string
	// unlisted is when its session left the list, or zero.
	unlisted time.Time
}

// conversations are those of the sessions that have prompts queued.
type conversations map[session.Key]conversation

// followConversations gives the queue of a session that has left the list to the one in which its conversation
// goes on, as when a thread in a CLI's daemon loses its terminal, or gets one. It forgets those that find none in time.
func (q *Queue) followConversations(known conversations, sessions []session.Session) {
	for i := range sessions {
		s := &sessions[i]
		if s.Host == session.Local && s.Channel && s.Conversation != "" && s.Queued > 0 {
			known[s.Key] = conversation{provider: s.Provider, id: s.Conversation}
		}
	}
	for key, c := range known {
		s := findKey(sessions, key)
		if s != nil {
			if s.Ended || s.Queued == 0 {
				delete(known, key)
			}
			continue
		}
		next := c.find(sessions)
		switch {
		case q.progressOf(key).busy: // its end wakes Run
		case next != nil:
			_, _ = q.moveAll(key, next) // what stays is listed as unsent
			delete(known, key)
		case c.unlisted.IsZero():
			c.unlisted = time.Now()
			known[key] = c
			time.AfterFunc(foundWithin, q.changed.Notify)
		case time.Since(c.unlisted) >= foundWithin:
			delete(known, key)
		}
	}
}

// find returns the session that has the conversation, or nil.
func (c conversation) find(sessions []session.Session) *session.Session {
	for i := range sessions {
		s := &sessions[i]
		if s.Host == session.Local && s.Channel && s.Provider == c.provider && s.Conversation == c.id {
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
func (q *Queue) keepUnsent(sessions []session.Session, followed conversations, allFound bool) {
	for _, p := range q.outbox.all() {
		key := p.key()
		s := findKey(sessions, key)
		_, mayGoOn := followed[key]
		if mayGoOn || q.progressOf(key).busy || isLive(s, key, allFound) {
			continue
		}
		if p.Continue { // it means nothing to another session
			_ = q.outbox.remove(p) // a file that stays is dropped at the next start
			q.changed.Notify()
			continue
		}
		if s == nil {
			q.listEnded(p)
		}
	}
}

// isLive reports whether a session may still take its prompts. s is nil if it is not listed.
func isLive(s *session.Session, key session.Key, allFound bool) bool {
	if s != nil {
		return !s.Ended
	}
	mayYetBeFound := key.Thread == "" || !allFound
	return mayYetBeFound && proc.Alive(key)
}

// listEnded lists the session that p was queued for as ended, if it still has prompts.
func (q *Queue) listEnded(p prompt) {
	queued, unconfirmed := q.outbox.of(p.key())
	if len(queued)+len(unconfirmed) == 0 {
		return
	}
	provider := p.ID[:max(0, strings.LastIndexByte(p.ID, '-'))] // a session's id is PROVIDER-NUMBER
	place := session.Place{Provider: provider}
	box := session.Outbox{Queued: len(queued), Unconfirmed: len(unconfirmed)}
	q.deck.Post(session.Update{Key: p.key(), Place: &place, Outbox: &box, Gone: true, Died: true})
}
