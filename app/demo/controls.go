package demo

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Focus plays the person, who goes to the pane and answers.
func (s *Script) Focus(target *session.Session) session.Result {
	if target.Asks {
		return session.Result{Message: message.New("demo_asks", "Demo: run agentdeck inbox --demo")}
	}
	if target.State.Blocked() {
		s.signal(target, session.OpFocus)
	}
	return session.Result{Message: message.New("demo_focused", "Demo: you would be in its pane")}
}

// signal tells a session's agent what the person has done. It is dropped while an earlier one waits.
func (s *Script) signal(target *session.Session, op session.Op) {
	for _, a := range s.all() {
		if a.thread != target.Thread {
			continue
		}
		select {
		case a.actions <- op:
		default:
		}
	}
}

// CheckPrompt takes any text.
func (s *Script) CheckPrompt(*session.Session, string) error { return nil }

// Send starts the agent's turn.
func (s *Script) Send(_ context.Context, target *session.Session, _ func() session.State, _ string) error {
	s.signal(target, session.OpContinue)
	return nil
}

// Interrupt ends the agent's turn.
func (s *Script) Interrupt(_ context.Context, target *session.Session, _ func() session.State) error {
	s.signal(target, session.OpInterrupt)
	return nil
}

// Close ends the agent.
func (s *Script) Close(_ context.Context, target *session.Session) error {
	s.signal(target, session.OpClose)
	return nil
}
