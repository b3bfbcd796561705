package coordinator

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

const (
	// maxHold is how long a request is held. The CLI's own dialog stays after that.
	maxHold = 24 * time.Hour
	// A request and the state of its session arrive by different ways, in either order. So a request that lingers
	// waits up to dialogWithin for its session to need approval. A dialog that begins within stateLag of it is its own.
	dialogWithin = 10 * time.Second
	stateLag     = time.Second
)

var (
	errAnsweredThere = message.New("request_answered_in_cli", "the request no longer waits")
	errNotHeld       = message.New("request_not_held", "inbox.hold does not name this CLI")
)

// Hold offers a request in the inbox for as long as its session needs approval, until it is answered or ctx ends.
// It never changes the session's state. After an error, nothing is decided.
func (c *Coordinator) Hold(ctx context.Context, id string, request session.Request) (session.Decision, error) {
	peek, err := request.Peek()
	if err != nil {
		return "", err
	}
	held := &question{peek: peek, lingers: request.Lingers, ended: make(chan outcome, 1)}
	err = c.callOn(id, func(s *state, r *row, now time.Time) error { return s.hold(r, held, now) })
	if err != nil {
		return "", err
	}
	reply, err := c.awaitReply(ctx, held, maxHold)
	if err != nil {
		return "", err
	}
	return session.DecisionOf(reply.Option), nil
}

func (t *table) hold(r *row, q *question, now time.Time) error {
	if !slices.Contains(t.holdFor, r.place.Provider) {
		return errNotHeld
	}
	if r.ended() {
		return errAskerGone
	}
	if err := t.admit(q, now); err != nil {
		return err
	}
	if len(r.requests) >= maxRequestsEach {
		return errTooMany(r.id, len(r.requests))
	}
	q.expires = now.Add(dialogWithin)
	r.requests = append(r.requests, q)
	r.resolve(now)
	return nil
}

// HoldFor names the providers whose requests are held, and lets go of all others.
func (c *Coordinator) HoldFor(providers []string) {
	_ = c.call(func(s *state, _ time.Time) error { // it fails only once the coordinator has stopped
		s.holdFor = providers
		for _, r := range s.rows {
			if !slices.Contains(providers, r.place.Provider) {
				r.withdrawRequests(errNotHeld)
			}
		}
		return nil
	})
}

// withdrawRequests ends all the row's requests, with no decision.
func (r *row) withdrawRequests(why error) {
	r.endRequests(why, func(*question) bool { return true })
}

// endRequests ends, with no decision, the requests that match.
func (r *row) endRequests(why error, matches func(*question) bool) {
	var kept []*question
	for _, q := range r.requests {
		if matches(q) {
			q.ended <- outcome{err: why}
		} else {
			kept = append(kept, q)
		}
	}
	r.requests = kept
}

// expireRequests ends the lingering requests whose dialog has gone or never came, and returns when the next may end.
func (r *row) expireRequests(now time.Time) (next time.Time) {
	if r.agentState == session.NeedsApproval {
		for _, q := range r.requests {
			q.expires = q.at.Add(stateLag)
		}
		began := r.waitBegan()
		r.endRequests(errAnsweredThere, func(q *question) bool { return q.lingers && began.After(q.expires) })
		return time.Time{}
	}
	r.endRequests(errAnsweredThere, func(q *question) bool { return q.lingers && !now.Before(q.expires) })
	for _, q := range r.requests {
		if q.lingers {
			next = attention.Earliest(next, q.expires)
		}
	}
	return next
}

// holds reports whether the approval that the session needs can be given in the inbox.
func (r *row) holds() bool { return len(r.requests) > 0 && r.agentState == session.NeedsApproval }

// waitBegan returns when the CLI itself says that its present state began, or zero.
func (r *row) waitBegan() time.Time {
	for _, claim := range r.evidence.Claims() {
		if claim.Source == session.Report {
			return claim.At
		}
	}
	return time.Time{}
}

// heldRequest returns the request to show. The terminal answers the oldest first,
// so of those that linger, the newest is the one that is sure to wait.
func (r *row) heldRequest() *question {
	if newest := r.requests[len(r.requests)-1]; newest.lingers {
		return newest
	}
	return r.requests[0]
}
