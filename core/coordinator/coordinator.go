// Package coordinator owns AgentDeck's state. One goroutine applies updates and
// presses, does no I/O, and publishes immutable editions for others to follow.
package coordinator

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

var errStopped = errors.New("AgentDeck has stopped")

// Actor carries out an intent in the world. The session is nil for an intent without a target.
type Actor func(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error)

// Coordinator is a [deck.Deck]. Its methods are safe for concurrent use.
type Coordinator struct {
	act     Actor
	inbox   chan request
	stopped chan struct{}
	latest  atomic.Pointer[edition]
	turns   turns
	clock   clock // Run's alone
	state   state // likewise
}

type state struct {
	table
	model    deck.Model
	snapshot session.Snapshot
	problems map[string]message.Message
	hosts    map[string]*host
	intents  []pressed // given by buttons, and not yet started
}

// request is a change to the state. If done is not nil, it is closed once the change is published.
type request struct {
	apply func(s *state, now time.Time)
	done  chan struct{}
}

// New returns a coordinator that carries on from m. No seat in m may have a zero Left.
func New(m Memory, act Actor) *Coordinator {
	c := &Coordinator{act: act, inbox: make(chan request, 256), stopped: make(chan struct{}), clock: clock{wall: time.Now}}
	c.state = state{table: table{resting: slices.Clone(m.Seats)}, problems: map[string]message.Message{}, hosts: map[string]*host{}}
	c.state.model = c.state.model.Select(m.Selected)
	c.state.relist(c.clock.wall())
	c.state.refresh()
	c.publish()
	return c
}

// Run owns the state until ctx ends.
func (c *Coordinator) Run(ctx context.Context) {
	var acting sync.WaitGroup
	defer acting.Wait()
	defer close(c.stopped)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		var m request
		select {
		case <-ctx.Done():
			return
		case m = <-c.inbox:
		case <-timer.C:
		}
		now, jump := c.clock.read()
		if jump != 0 {
			c.state.jumped(jump, now)
		}
		if m.apply != nil {
			m.apply(&c.state, now)
		}
		if m.done == nil && len(c.inbox) > 0 && m.apply != nil {
			continue // one edition serves a whole burst
		}
		timer.Stop()
		if c.clock.due = c.state.advance(now); !c.clock.due.IsZero() {
			timer.Reset(c.clock.due.Sub(now))
		}
		c.publish()
		for _, p := range c.state.intents {
			acting.Go(func() { c.carryOut(ctx, p) })
		}
		c.state.intents = nil
		if m.done != nil {
			close(m.done)
		}
	}
}

// advance brings the snapshot and the deck up to date, and returns when to do so again, or zero.
func (s *state) advance(now time.Time) time.Time {
	due := s.table.advance(now)
	s.refresh()
	model, in, next := s.model.Advance(&s.snapshot, now)
	s.model = model
	if in != nil {
		s.intents = append(s.intents, pressed{intent: *in})
	}
	return attention.Earliest(due, next)
}

func (s *state) refresh() {
	s.snapshot.Sessions, s.snapshot.Alerts = s.list()
	s.listHosts()
	s.snapshot.Problems = slices.SortedFunc(maps.Values(s.problems), func(a, b message.Message) int { return cmp.Compare(a.Text, b.Text) })
}

// send queues a change.
func (c *Coordinator) send(apply func(s *state, now time.Time)) {
	select {
	case c.inbox <- request{apply: apply}:
	case <-c.stopped:
	}
}

// call makes a change and waits until it is published.
func (c *Coordinator) call(apply func(s *state, now time.Time) error) (err error) {
	m := request{apply: func(s *state, now time.Time) { err = apply(s, now) }, done: make(chan struct{})}
	select {
	case c.inbox <- m:
	case <-c.stopped:
	}
	select {
	case <-m.done:
		return err
	case <-c.stopped:
		return errStopped
	}
}

// Flush returns once all that was sent before is published.
func (c *Coordinator) Flush() {
	_ = c.call(func(*state, time.Time) error { return nil }) // once stopped, nothing is pending
}

// Post takes news of a session.
func (c *Coordinator) Post(u session.Update) {
	c.send(func(s *state, now time.Time) { s.apply(u, now) })
}

// SetProblem shows what is wrong with one part of AgentDeck. A nil error clears it.
func (c *Coordinator) SetProblem(part string, err error) {
	c.send(func(s *state, _ time.Time) {
		delete(s.problems, part)
		if err != nil {
			s.problems[part] = session.PrintableMessage(message.Of(err), maxPath)
		}
	})
}

// Annotate edits the snapshot's fields other than its sessions, alerts and
// problems. The edit may replace what a field points to, but not change it.
func (c *Coordinator) Annotate(edit func(*session.Snapshot)) {
	c.send(func(s *state, _ time.Time) { edit(&s.snapshot) })
}

// SetStill stops or starts the deck's animation.
func (c *Coordinator) SetStill(still bool) {
	c.send(func(s *state, _ time.Time) { s.model.Still = still })
}

// Viewed ends the session's error or done alert, because the person is looking at it.
func (c *Coordinator) Viewed(id string) {
	c.send(func(s *state, _ time.Time) {
		if r, err := s.find(id); err == nil {
			r.tracker.Viewed()
		}
	})
}

// Explain says why a session is in its state.
func (c *Coordinator) Explain(id string) (x session.Explanation, err error) {
	err = c.call(func(s *state, _ time.Time) error {
		r, err := s.find(id)
		if err != nil {
			return err
		}
		s.refresh()
		x = session.Explanation{Session: *s.snapshot.Find(id), Claims: append([]session.Claim{}, r.evidence.Claims()...), Verdict: r.verdict}
		for i := range x.Claims {
			x.Claims[i].Tool = session.Printable(x.Claims[i].Tool, maxName)
		}
		x.Verdict.Tool = x.Session.Activity
		return nil
	})
	return x, err
}
