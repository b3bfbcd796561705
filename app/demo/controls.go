package demo

import (
	"context"
	"errors"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// Before returns act, but for Focus. That plays the person, who goes to the pane and answers.
func (s *Script) Before(act coordinator.Actor) coordinator.Actor {
	return func(ctx context.Context, in session.Intent, target *session.Session) (session.Result, error) {
		switch {
		case in.Op == session.OpDemo:
			return session.Result{Message: "This is the demo"}, nil
		case in.Op == session.OpChoices || in.Launch.Starter != "":
			return session.Result{}, errors.New("the demo starts no real agents")
		case in.Op != session.OpFocus || target == nil:
			return act(ctx, in, target)
		case target.State.Blocked():
			s.cue(target, session.OpFocus)
		}
		return session.Result{Message: "Demo: you would be in its pane"}, nil
	}
}

func (s *Script) cue(target *session.Session, op session.Op) {
	for _, p := range s.players {
		if p.title == target.Thread && len(p.cues) == 0 {
			p.cues <- op
		}
	}
}

// CheckPrompt takes any text.
func (s *Script) CheckPrompt(*session.Session, string) error { return nil }

// Send starts the agent's turn.
func (s *Script) Send(_ context.Context, target *session.Session, _ func() session.State, _ string) error {
	s.cue(target, session.OpContinue)
	return nil
}

// Interrupt ends the agent's turn.
func (s *Script) Interrupt(_ context.Context, target *session.Session, _ func() session.State) error {
	s.cue(target, session.OpInterrupt)
	return nil
}

// Close takes the agent off the stage.
func (s *Script) Close(_ context.Context, target *session.Session) error {
	s.cue(target, session.OpClose)
	return nil
}
