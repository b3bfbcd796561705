// Package coordinator owns AgentDeck's state, and carries nothing out. One goroutine applies
// updates and presses. It publishes snapshots, of which a slow reader skips to the newest,
// transitions, of which none is skipped, and the intents that the buttons give.
package coordinator

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/history"
	"agentdeck/core/language"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

var errStopped = message.New(message.Stopped, "AgentDeck has stopped")

// Coordinator holds the sessions, their alerts and the deck. Its methods are safe for concurrent use.
type Coordinator struct {
	changes chan change
	intents chan ButtonIntent
	stopped chan struct{}
	latest  wake.Latest[*revision]

	// Only Run touches these.
	clock clock
	state state
}

type state struct {
	table
	model    deck.Model
	snapshot session.Snapshot
	problems map[string]message.Message
	hosts    map[string]*host
	intents  []ButtonIntent // not yet taken, oldest first
}

// change edits the state. If done is not nil, it is closed once the result is published.
type change struct {
	apply func(s *state, now time.Time)
	done  chan struct{}
}

// New returns a coordinator that carries on from m, and puts its transitions on feed, unless that is nil.
// No record in m may have a zero Left.
func New(m Memory, feed *history.Feed) *Coordinator {
	c := &Coordinator{
		changes: make(chan change, 256),
		intents: make(chan ButtonIntent),
		stopped: make(chan struct{}),
		clock:   clock{wall: time.Now},
		state: state{
			table:    table{reserved: slices.Clone(m.Records), timeline: history.NewTimeline(feed)},
			model:    deck.Model{}.Select(m.Selected),
			problems: map[string]message.Message{},
			hosts:    map[string]*host{},
		},
	}
	c.state.relist(c.clock.wall())
	c.state.refresh()
	c.publish()
	return c
}

// Run owns the state until ctx ends.
func (c *Coordinator) Run(ctx context.Context) {
	defer close(c.stopped)
	c.state.timeline.Resume(c.now())
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		intents, oldest := c.nextIntent()
		select {
		case <-ctx.Done():
			c.state.timeline.Pause(history.NotRunning, c.now())
			return
		case intents <- oldest:
			c.state.intents = c.state.intents[1:]
		case <-timer.C:
			c.update(timer, c.now())
		case next := <-c.changes:
			c.apply(next, timer)
		}
	}
}

func (c *Coordinator) apply(next change, timer *time.Timer) {
	now := c.now()
	next.apply(&c.state, now)
	if next.done != nil {
		c.update(timer, now)
		close(next.done)
		return
	}
	if len(c.changes) == 0 { // one revision serves a whole burst
		c.update(timer, now)
	}
}

// update publishes the state, and sets the timer for when time alone will change it.
func (c *Coordinator) update(timer *time.Timer, now time.Time) {
	c.clock.due = c.state.advance(now)
	timer.Stop()
	if !c.clock.due.IsZero() {
		timer.Reset(c.clock.due.Sub(now))
	}
	c.publish()
}

// advance brings the snapshot and the deck up to date, and returns when to do so again, or zero.
func (s *state) advance(now time.Time) time.Time {
	due := s.table.advance(now)
	s.refresh()
	model, intent, next := s.model.Advance(&s.snapshot, now)
	s.model = model
	if intent != nil {
		s.emit(*intent)
	}
	return attention.Earliest(due, next)
}

func (s *state) refresh() {
	s.snapshot.Sessions, s.snapshot.Alerts = s.list()
	s.listHosts()
	byText := func(a, b message.Message) int { return cmp.Compare(a.Text, b.Text) }
	s.snapshot.Problems = slices.SortedFunc(maps.Values(s.problems), byText)
}

// send queues a change.
func (c *Coordinator) send(apply func(s *state, now time.Time)) {
	select {
	case c.changes <- change{apply: apply}:
	case <-c.stopped:
	}
}

// call makes a change and waits until it is published.
func (c *Coordinator) call(apply func(s *state, now time.Time) error) error {
	var err error
	next := change{
		apply: func(s *state, now time.Time) { err = apply(s, now) },
		done:  make(chan struct{}),
	}
	select {
	case c.changes <- next:
	case <-c.stopped:
	}
	select {
	case <-next.done:
		return err
	case <-c.stopped:
		return errStopped
	}
}

// callOn is call for a change to one of this machine's sessions.
func (c *Coordinator) callOn(id string, apply func(s *state, r *row, now time.Time) error) error {
	return c.call(func(s *state, now time.Time) error {
		r, err := s.find(id)
		if err != nil {
			return err
		}
		return apply(s, r, now)
	})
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
	c.send(func(s *state, _ time.Time) {
		edit(&s.snapshot)
		s.model.Language = nil
		if chosen := language.Of(s.snapshot.Prefs); chosen != language.English {
			s.model.Language = chosen
		}
	})
}

// SetStill stops or starts the deck's animation.
func (c *Coordinator) SetStill(still bool) {
	c.send(func(s *state, _ time.Time) { s.model.Still = still })
}
