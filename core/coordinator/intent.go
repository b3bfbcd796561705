package coordinator

import (
	"context"
	"fmt"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/deck"
	"agentdeck/core/session"
)

// pressed is an intent that a button gave. If done is not nil, it is closed once the deck shows the result.
type pressed struct {
	intent session.Intent
	done   chan struct{}
}

// Press implements [deck.Deck]. A whole press, Tap or Hold, returns when its intent has been carried out.
func (c *Coordinator) Press(ctx context.Context, e deck.Edge) error {
	if !e.Button.Valid() {
		return fmt.Errorf("there is no button %d; use 1 to 4", e.Button)
	}
	var done chan struct{}
	err := c.call(func(s *state, now time.Time) error {
		s.advance(now)
		model, in := s.model.Press(e, &s.snapshot, now)
		s.model = model
		if in != nil {
			done = make(chan struct{})
			s.intents = append(s.intents, pressed{*in, done})
		}
		return nil
	})
	if err != nil || done == nil || e.Motion != deck.Tap && e.Motion != deck.Hold {
		return err
	}
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Coordinator) carryOut(ctx context.Context, p pressed) {
	result, failure := c.Do(ctx, p.intent)
	_ = c.call(func(s *state, now time.Time) error { // once stopped, there is no deck to show it on
		s.model = s.model.Finish(p.intent, result, failure, now)
		return nil
	})
	if p.done != nil {
		close(p.done)
	}
}

// Do implements [deck.Deck]. Intents run one at a time for each session, and one whose ctx ends while it waits is never begun.
func (c *Coordinator) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	switch _, host := session.SplitID(in.Target); {
	case host != "": // its own coordinator does even these
	case in.Op == session.OpIgnore:
		return c.ignore(in.Target)
	case in.Op == session.OpSnooze:
		return c.snooze(in)
	case in.Op == session.OpRename, in.Op == session.OpMute, in.Op == session.OpUnmute:
		return c.relabel(in)
	}
	in.Asked = time.Now()
	release, err := c.turns.take(ctx, lineFor(in))
	if err != nil {
		return session.Result{}, err
	}
	defer release()
	status := c.Status()
	target := status.Find(in.Target)
	if target == nil && in.Target != "" {
		return session.Result{}, noSession(in.Target)
	}
	result, err := c.act(ctx, in, target)
	if err != nil {
		return session.Result{}, err
	}
	if result.Session == "" {
		result.Session = in.Target
	}
	if in.Op == session.OpFocus {
		err = c.call(func(s *state, now time.Time) error {
			s.focused(in.Target, now)
			if result.Viewers.OverSSH() {
				s.snapshot.Visit = session.Visit{At: now, Viewers: result.Viewers}
			}
			return nil
		})
	}
	return result, err
}

// lineFor names the line that an intent waits in. Those without a session wait only for their like, so that a slow
// launch or host holds up nothing else. Focus sends nothing to the agent, so it never waits for a control that does.
func lineFor(in session.Intent) string {
	if in.Target == "" || in.Op == session.OpFocus {
		return string(in.Op) + " " + in.Target + "@" + in.Launch.Host
	}
	return in.Target
}

func (s *state) focused(id string, now time.Time) {
	if r, err := s.find(id); err == nil {
		r.tracker.Focus(now)
		r.judge(now)
	}
	if s.snapshot.Find(id) != nil {
		s.model = s.model.Select(id)
	}
}

func (c *Coordinator) ignore(id string) (session.Result, error) {
	return session.Result{Session: id, Message: "Ignored"}, c.call(func(s *state, _ time.Time) error {
		r, err := s.find(id)
		if err == nil {
			r.tracker.Ignore()
		}
		return err
	})
}

func (c *Coordinator) snooze(in session.Intent) (session.Result, error) {
	d, err := time.ParseDuration(in.Text)
	if err != nil || d <= 0 || d > attention.LongestSnooze {
		return session.Result{}, fmt.Errorf("cannot snooze for %q; give a time such as 15m, of up to 24h", in.Text)
	}
	return session.Result{Session: in.Target, Message: "Snoozed"}, c.call(func(s *state, now time.Time) error {
		r, err := s.find(in.Target)
		if err != nil {
			return err
		}
		if !r.tracker.Snooze(now.Add(d)) {
			return fmt.Errorf("%s has no alert to snooze", r.id)
		}
		r.judge(now)
		return nil
	})
}

// InTurn calls f with the session as it is once no intent is under way for it, and holds the next until f returns.
func (c *Coordinator) InTurn(ctx context.Context, id string, f func(*session.Session) error) error {
	release, err := c.turns.take(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	s, err := c.Session(id)
	if err != nil {
		return err
	}
	return f(s)
}

// Session returns the session with the given id, as it is now.
func (c *Coordinator) Session(id string) (*session.Session, error) {
	status := c.Status()
	if s := status.Find(id); s != nil {
		return s, nil
	}
	return nil, noSession(id)
}

func noSession(id string) error {
	return fmt.Errorf("no session %q; agentdeck status lists them", id)
}
