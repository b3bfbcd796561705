// Package control interrupts and closes agents.
package control

import (
	"context"
	"time"

	"agentdeck/app/queue"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

const (
	// interruptTimeout is how long a session may take to show that its turn has stopped.
	interruptTimeout = 10 * time.Second
	// pressAgainAfter takes its place for a prompt that was typed ahead. A CLI that is only starting on one may ignore the key.
	pressAgainAfter = 5 * time.Second
	// closeTimeout is how long Close waits for the turn to stop, and then for the process to go.
	closeTimeout = 3 * time.Second
	// maxTurnsStopped bounds the turns that one Interrupt ends.
	maxTurnsStopped = 5
)

// Agents are what the controls act on: real ones, or the demo's.
type Agents interface {
	Interrupt(ctx context.Context, s *session.Session, state func() session.State) error
	Close(ctx context.Context, s *session.Session) error
}

// Controller carries out Interrupt and Close. Whoever passes it a session holds that session's lock.
type Controller struct {
	deck   *coordinator.Coordinator
	agents Agents
	queue  *queue.Queue
}

// New returns a controller.
func New(deck *coordinator.Coordinator, agents Agents, prompts *queue.Queue) *Controller {
	return &Controller{deck: deck, agents: agents, queue: prompts}
}

// Interrupt ends the running turn, and takes back a queued Continue.
func (c *Controller) Interrupt(ctx context.Context, s *session.Session) (session.Result, error) {
	if err := s.Check(session.OpInterrupt); err != nil {
		return session.Result{}, err
	}
	if err := c.stopTurns(ctx, s); err != nil {
		return session.Result{}, message.New("not_interrupted", "{session} not interrupted: {cause}", s.ID, err)
	}
	result := session.Result{Message: message.New("interrupted", "Interrupted")}
	switch c.deck.StateOf(s)() {
	case session.Running:
		return session.Result{}, message.New("still_runs", "{session} was told to stop, but still runs", s.ID)
	case session.NeedsApproval, session.NeedsInput:
		return session.Result{}, message.New("stopped_but_waits", "{session} was told to stop, but waits for your answer", s.ID)
	case session.Done, session.Error:
		result = session.Result{Message: message.New("turn_had_ended", "The turn had just ended")}
	}
	return result, c.queue.DropContinue(s)
}

// stopTurns interrupts the running turn, and each that the CLI then begins with a prompt that was typed ahead.
func (c *Controller) stopTurns(ctx context.Context, s *session.Session) error {
	timeout := interruptTimeout
	for i := range maxTurnsStopped {
		told := time.Now()
		err := c.agents.Interrupt(ctx, s, c.deck.StateOf(s))
		if err != nil && i == 0 {
			return err
		}
		ctx = context.WithoutCancel(ctx)
		// Waiting also keeps a second Esc from following the first, which opens a menu.
		anotherBegan := false
		c.deck.Await(ctx, s.ID, timeout, func(current *session.Session) bool {
			anotherBegan = current != nil && current.State == session.Running && current.TurnStart.After(told)
			return anotherBegan || stopped(current)
		})
		ignored := i > 0 && c.deck.StateOf(s)() == session.Running
		if !anotherBegan && !ignored {
			break
		}
		timeout = pressAgainAfter
	}
	return nil
}

func stopped(s *session.Session) bool { return s == nil || session.AtRest.Has(s.State) }

// Close ends the agent, and takes it off the deck with its prompts.
// It goes on to the end even if its caller leaves, so that no agent is left half closed.
func (c *Controller) Close(ctx context.Context, s *session.Session) (session.Result, error) {
	if err := s.Check(session.OpClose); err != nil {
		return session.Result{}, err
	}
	if s.Ended {
		return c.remove(s)
	}
	ctx = context.WithoutCancel(ctx)
	c.stopBeforeClose(ctx, s)
	resume := c.queue.Suspend(s)
	defer resume()
	if err := c.agents.Close(ctx, s); err != nil {
		return session.Result{}, message.New("not_closed", "{session} not closed: {cause}", s.ID, err)
	}
	c.deck.Await(ctx, s.ID, closeTimeout, func(current *session.Session) bool { return current == nil })
	return c.remove(s)
}

// stopBeforeClose interrupts a turn if it can, so that the CLI ends its own commands.
func (c *Controller) stopBeforeClose(ctx context.Context, s *session.Session) {
	if err := s.Check(session.OpInterrupt); err != nil {
		return
	}
	if err := c.agents.Interrupt(ctx, s, c.deck.StateOf(s)); err != nil {
		return
	}
	c.deck.Await(ctx, s.ID, closeTimeout, stopped)
}

// remove takes a session whose process has gone off the deck.
func (c *Controller) remove(s *session.Session) (session.Result, error) {
	dropped, err := c.queue.Drop(s)
	c.deck.Post(session.Update{Key: s.Key, Gone: true})
	c.deck.Flush()
	if dropped == 0 {
		return session.Result{Message: message.New("closed", "Closed")}, nil
	}
	return session.Result{Message: message.New("closed_and_dropped", "Closed; {prompts} dropped", queue.PromptCount(dropped))}, err
}
