package dispatch

import (
	"context"

	"agentdeck/core/session"
)

// focus goes to the session, or with none, to the next alert.
func (d *Dispatcher) focus(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	switch {
	case s == nil:
		return d.Cycle.Next(ctx, func(id string) (session.Result, error) {
			return d.Do(ctx, session.Intent{Op: session.OpFocus, Target: id})
		})
	case d.isDemo():
		return d.focusInDemo(in, s), nil
	case s.Task != "":
		return d.focusTask(ctx, in, s)
	}
	return d.Focuser.Focus(ctx, s, in)
}

func (d *Dispatcher) focusTask(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	if result, shown := d.Focuser.ShowInWindow(s, in.Afar); shown {
		return result, nil
	}
	return d.Tasks.Control(ctx, in.Op, s)
}

func (d *Dispatcher) focusInDemo(in session.Intent, s *session.Session) session.Result {
	if s.Task == "" && !s.Asks {
		return d.Script.Focus(s)
	}
	if result, shown := d.Focuser.ShowInWindow(s, in.Afar); shown {
		return result
	}
	return d.Script.Focus(s)
}

func (d *Dispatcher) ignore(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Deck.Ignore(in.Target)
}

func (d *Dispatcher) snooze(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Deck.Snooze(in.Target, in.Duration)
}

func (d *Dispatcher) rename(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Deck.Rename(in.Target, in.Title)
}

func (d *Dispatcher) mute(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Deck.Mute(in.Target)
}

func (d *Dispatcher) unmute(_ context.Context, in session.Intent, _ *session.Session) (session.Result, error) {
	return d.Deck.Unmute(in.Target)
}

func (d *Dispatcher) sendContinue(ctx context.Context, _ session.Intent, s *session.Session) (session.Result, error) {
	return d.Queue.Continue(ctx, s)
}

func (d *Dispatcher) continueAtReset(_ context.Context, _ session.Intent, s *session.Session) (session.Result, error) {
	return d.Queue.ContinueAtReset(s)
}

func (d *Dispatcher) enqueue(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	return d.Queue.Add(ctx, s, in.Prompt)
}

func (d *Dispatcher) clearQueue(_ context.Context, _ session.Intent, s *session.Session) (session.Result, error) {
	return d.Queue.Clear(s)
}

func (d *Dispatcher) moveQueue(_ context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	return d.Queue.Move(s, in.To)
}

func (d *Dispatcher) interrupt(ctx context.Context, _ session.Intent, s *session.Session) (session.Result, error) {
	return d.Control.Interrupt(ctx, s)
}

func (d *Dispatcher) closeAgent(ctx context.Context, _ session.Intent, s *session.Session) (session.Result, error) {
	return d.Control.Close(ctx, s)
}
