package coordinator

import (
	"context"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// ButtonIntent is what a press asks for. Whoever takes it must carry it out, and then call [Coordinator.Finish].
type ButtonIntent struct {
	session.Intent
	finished chan struct{} // closed once the deck shows the result
}

// Intents delivers what the buttons ask for, in order, to one reader.
func (c *Coordinator) Intents() <-chan ButtonIntent { return c.intents }

// Finish has the deck show what came of an intent.
func (c *Coordinator) Finish(b ButtonIntent, result session.Result, failure error) {
	defer close(b.finished)
	_ = c.call(func(s *state, now time.Time) error { // once stopped, there is no deck to show it on
		s.model = s.model.Finish(b.Intent, result, failure, now)
		return nil
	})
}

// Press works a button. A whole press, Tap or Hold, returns when its intent has been carried out.
func (c *Coordinator) Press(ctx context.Context, e deck.Edge) error {
	if !e.Button.Valid() {
		return message.New("no_button", "there is no button {button}; use 1 to 4", e.Button)
	}
	var finished <-chan struct{}
	err := c.call(func(s *state, now time.Time) error {
		s.advance(now)
		model, intent := s.model.Press(e, &s.snapshot, now)
		s.model = model
		if intent != nil {
			finished = s.emit(*intent)
		}
		return nil
	})
	if err != nil {
		return err
	}
	wholePress := e.Motion == deck.Tap || e.Motion == deck.Hold
	if finished == nil || !wholePress {
		return nil
	}
	select {
	case <-finished:
		return nil
	case <-c.stopped:
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// emit queues an intent for [Coordinator.Intents], and returns a channel that is closed when it is finished.
func (s *state) emit(intent session.Intent) <-chan struct{} {
	b := ButtonIntent{Intent: intent, finished: make(chan struct{})}
	s.intents = append(s.intents, b)
	return b.finished
}

// nextIntent returns the oldest intent, and where to send it. With none, the channel is nil, and so never ready.
func (c *Coordinator) nextIntent() (chan<- ButtonIntent, ButtonIntent) {
	if len(c.state.intents) == 0 {
		return nil, ButtonIntent{}
	}
	return c.intents, c.state.intents[0]
}

// Pick turns the deck to a session that the person pointed at.
func (c *Coordinator) Pick(id string) error {
	return c.call(func(s *state, now time.Time) error {
		if s.snapshot.Find(id) == nil {
			return session.NotFound(id)
		}
		s.model = s.model.Pick(id, &s.snapshot, now)
		return nil
	})
}

// KeepMenu starts the timeout of the deck's menu again.
func (c *Coordinator) KeepMenu() {
	c.send(func(s *state, now time.Time) { s.model = s.model.KeepMenu(now) })
}
