// Package control carries out intents in the world.
package control

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// stopWithin is how long Close waits for the turn to stop, before it ends the agent anyway.
const stopWithin = 3 * time.Second

// Agents are what the controls act on: a [discover.Discovery], or the demo's script.
type Agents interface {
	CheckPrompt(s *session.Session, text string) error
	Send(ctx context.Context, s *session.Session, state func() session.State, text string) error
	Interrupt(ctx context.Context, s *session.Session, state func() session.State) error
	Close(ctx context.Context, s *session.Session) error
}

// Router sends each intent to whatever can carry it out, and owns the queues.
type Router struct {
	// OpenDemo starts the demo beside the real deck.
	OpenDemo func() error
	// Prefer changes the preferences.
	Prefer func(session.Intent) error
	// Program returns the path of this program.
	Program func() (string, error)

	deck         *coordinator.Coordinator
	agents       Agents
	outbox       *outbox
	unreadable   error // what the outbox could not take up
	continueText atomic.Pointer[string]
	focusCommand atomic.Pointer[[]string]
	tour         tour
	inboxes      inboxes
	stirred      chan struct{}

	mu       sync.Mutex // guards progress
	progress map[session.Key]progress
}

// Attach readies the router, with the prompts that the last run left in dir.
func (r *Router) Attach(deck *coordinator.Coordinator, agents Agents, dir string) {
	r.deck, r.agents, r.stirred, r.progress = deck, agents, make(chan struct{}, 1), map[session.Key]progress{}
	r.outbox, r.unreadable = openOutbox(dir)
}

// SetContinue sets the clean text that Continue sends. It must be called before the first Continue.
func (r *Router) SetContinue(text string) { r.continueText.Store(&text) }

// Act is a [coordinator.Actor].
func (r *Router) Act(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	switch {
	case in.Op == session.OpDemo:
		return session.Result{Message: "Demo opened"}, r.OpenDemo()
	case in.Op.Prefers():
		return session.Result{Message: "Saved"}, r.Prefer(in)
	case s == nil && in.Op == session.OpFocus:
		return r.next(ctx)
	case s == nil:
		return session.Result{}, fmt.Errorf("%q is no operation, or needs a session", in.Op)
	case in.Op == session.OpFocus && s.Asks:
		return r.focusQuestion(ctx, s, in.Afar)
	case in.Op == session.OpFocus && s.Check(in.Op) == nil:
		return r.focus(ctx, s, in.Afar)
	}
	message, err := r.control(ctx, in, s)
	if now := r.current(s); now != nil { // so that a status asked for next agrees with the result
		r.publish(now)
		r.deck.Flush()
	}
	r.stir()
	return session.Result{Message: message}, err
}

func (r *Router) control(ctx context.Context, in session.Intent, s *session.Session) (string, error) {
	switch in.Op {
	case opDeliver:
		return "", r.deliver(ctx, s)
	case opTell:
		return "Sent", r.tell(ctx, s, in.Text)
	case session.OpClear:
		n, err := r.clear(s.Key)
		return "Cleared " + prompts(n), err
	case session.OpMove:
		return r.move(s, in.To)
	}
	if err := s.Check(in.Op); err != nil {
		return "", err
	}
	switch in.Op {
	case session.OpContinue:
		return r.resume(ctx, s)
	case session.OpQueue:
		return r.enqueue(ctx, s, in.Text)
	case session.OpInterrupt:
		return r.interrupt(ctx, s)
	}
	if s.Ended {
		return r.forget(s)
	}
	return r.close(ctx, s)
}

// interrupt also takes back a queued Continue.
func (r *Router) interrupt(ctx context.Context, s *session.Session) (string, error) {
	if err := r.stopTurns(ctx, s); err != nil {
		return "", fmt.Errorf("%s not interrupted: %w", s.ID, err)
	}
	message := "Interrupted"
	switch r.stateOf(s)() {
	case session.Running:
		return "", fmt.Errorf("%s was told to stop, but still runs", s.ID)
	case session.NeedsApproval, session.NeedsInput:
		return "", fmt.Errorf("%s was told to stop, but waits for your answer", s.ID)
	case session.Done, session.Error:
		message = "The turn had just ended"
	}
	return message, r.outbox.remove(r.outbox.continues(s.Key)...)
}

// maxTurnsStopped bounds the turns that one Interrupt ends.
const maxTurnsStopped = 5

// stopTurns interrupts the running turn, and each that the CLI then begins with a prompt that was typed ahead.
func (r *Router) stopTurns(ctx context.Context, s *session.Session) error {
	for i := range maxTurnsStopped {
		told := time.Now()
		err := r.agents.Interrupt(ctx, s, r.stateOf(s))
		if err != nil && i == 0 {
			return err
		}
		ctx = context.WithoutCancel(ctx)
		// Waiting also keeps a second Esc from following the first, which opens a menu.
		another := false
		r.await(ctx, s, confirmWithin, func(now *session.Session) bool {
			another = now != nil && now.State == session.Running && now.TurnStart.After(told)
			return another || stopped(now)
		})
		if !another {
			break
		}
	}
	return nil
}

func stopped(now *session.Session) bool { return now == nil || session.AtRest.Has(now.State) }

// close goes on to the end even if its caller leaves, so that no agent is left half closed.
func (r *Router) close(ctx context.Context, s *session.Session) (string, error) {
	ctx = context.WithoutCancel(ctx)
	if s.Check(session.OpInterrupt) == nil && r.agents.Interrupt(ctx, s, r.stateOf(s)) == nil {
		r.await(ctx, s, stopWithin, stopped) // so that the CLI ends its own commands
	}
	r.note(s.Key, func(g *progress) { g.busy = true })
	defer r.note(s.Key, func(g *progress) { g.busy, g.obstacle = false, "" })
	if err := r.agents.Close(ctx, s); err != nil {
		return "", fmt.Errorf("%s not closed: %w", s.ID, err)
	}
	r.await(ctx, s, stopWithin, func(now *session.Session) bool { return now == nil })
	return r.forget(s)
}

// forget takes a session whose process has gone off the deck, with its prompts.
func (r *Router) forget(s *session.Session) (string, error) {
	n, err := r.clear(s.Key)
	r.deck.Post(session.Update{Key: s.Key, Gone: true})
	r.deck.Flush()
	if n > 0 {
		return "Closed; " + prompts(n) + " dropped", err
	}
	return "Closed", nil
}

// current returns the session as it is now, or nil if it is no longer listed.
func (r *Router) current(s *session.Session) *session.Session {
	if now, err := r.deck.Session(s.ID); err == nil && now.Key == s.Key {
		return now
	}
	return nil
}

func (r *Router) stateOf(s *session.Session) func() session.State {
	return func() session.State {
		if now := r.current(s); now != nil && !now.Ended {
			return now.State
		}
		return session.Unknown
	}
}

// await reports whether the session comes to be as wanted in time. One that has ended is nil.
func (r *Router) await(ctx context.Context, s *session.Session, within time.Duration, wanted func(*session.Session) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for status, err := range r.deck.Follow(ctx) {
		if now := status.FindLive(s.ID); err == nil && wanted(now) {
			return true
		} else if now == nil {
			break
		}
	}
	return false
}
