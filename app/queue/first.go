package queue

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

var errStarting = message.Plain(message.Phrase("it is still starting"))

// CheckFirst refuses a prompt that no new agent of a provider could be given.
func (q *Queue) CheckFirst(provider, text string) error {
	text, err := session.CleanPrompt(text)
	if err != nil {
		return err
	}
	return q.sender.CheckPrompt(&session.Session{ID: provider, Place: session.Place{Provider: provider}}, text)
}

// AddFirst takes the session's lock, and queues the prompt that it was started with. script is the pid of its launch script.
// That prompt waits through any first-run screen, and follows a CLI that starts itself again.
func (q *Queue) AddFirst(ctx context.Context, id, text string, script int) error {
	text, err := session.CleanPrompt(text)
	if err != nil {
		return err
	}
	starter, err := proc.Stat(script)
	if err != nil {
		return err
	}
	return q.locks.With(ctx, id, func(s *session.Session) error {
		defer q.refresh(s)
		if err := s.Check(session.OpQueue); err != nil {
			return err
		}
		_, err := q.outbox.add(s, contents{Text: text, Script: script, ScriptStart: starter.Key().Start})
		return err
	})
}

// isFirst reports whether an agent was started with the prompt.
func (c contents) isFirst() bool { return c.Script != 0 }

// followRestarts gives the queue of an agent that has gone before its first prompt to the one that has taken its place.
func (q *Queue) followRestarts(sessions []session.Session) {
	for _, p := range q.outbox.all() {
		old := findKey(sessions, p.key())
		stillThere := old != nil && !old.Ended
		if !p.isFirst() || p.sent || stillThere || q.progressOf(p.key()).busy {
			continue
		}
		if !proc.Alive(session.Key{Host: session.Local, PID: p.Script, Start: p.ScriptStart}) {
			continue
		}
		i := slices.IndexFunc(sessions, func(s session.Session) bool {
			return s.Host == session.Local && s.Thread == "" && !s.Ended && proc.Descends(s.Key, p.Script)
		})
		if i >= 0 {
			_, _ = q.moveAll(p.key(), &sessions[i]) // what stays is listed as unsent
		}
	}
}

// mayBeLoading reports whether a new agent's rest is too short to believe.
func mayBeLoading(s *session.Session, now time.Time) bool {
	return s.Source > session.Transcript && now.Sub(s.Since) < session.SettleFor
}
