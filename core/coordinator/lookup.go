package coordinator

import (
	"context"
	"time"

	"agentdeck/core/session"
)

// Session returns the session with the given id, as it is now.
func (c *Coordinator) Session(id string) (*session.Session, error) {
	status := c.Status()
	s := status.Find(id)
	if s == nil {
		return nil, session.NotFound(id)
	}
	return s, nil
}

// Current returns s as it is now, or nil if it is no longer listed.
func (c *Coordinator) Current(s *session.Session) *session.Session {
	current, err := c.Session(s.ID)
	if err != nil || current.Key != s.Key {
		return nil
	}
	return current
}

// StateOf returns a function that reads the session's state afresh. Once it has ended, that is unknown.
func (c *Coordinator) StateOf(s *session.Session) func() session.State {
	return func() session.State {
		current := c.Current(s)
		if current == nil || current.Ended {
			return session.Unknown
		}
		return current.State
	}
}

// Await reports whether a session comes to be as wanted in time. One that has ended is passed as nil.
func (c *Coordinator) Await(ctx context.Context, id string, timeout time.Duration, wanted func(*session.Session) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for status, err := range c.Follow(ctx) {
		if err != nil {
			return false
		}
		s := status.FindLive(id)
		if wanted(s) {
			return true
		}
		if s == nil {
			return false
		}
	}
	return false
}

// Explain says why a session is in its state.
func (c *Coordinator) Explain(id string) (session.Explanation, error) {
	var x session.Explanation
	err := c.callOn(id, func(s *state, r *row, _ time.Time) error {
		s.refresh()
		x = session.Explanation{Session: *s.snapshot.Find(id), Claims: []session.Claim{}, Verdict: r.verdict}
		x.Verdict.Tool = x.Session.Activity
		for _, claim := range r.evidence.Claims() {
			claim.Tool = session.Printable(claim.Tool, maxName)
			x.Claims = append(x.Claims, claim)
		}
		return nil
	})
	return x, err
}
