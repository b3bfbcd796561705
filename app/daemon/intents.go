package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"agentdeck/app/dispatch"
	"agentdeck/core/session"
)

// runButtonIntents carries out what the buttons ask for, until ctx ends.
func (d *daemon) runButtonIntents(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	for {
		select {
		case <-ctx.Done():
			return
		case b := <-d.deck.Intents():
			group.Go(func() {
				result, err := d.do(ctx, b.Intent)
				d.deck.Finish(b, result, err)
			})
		}
	}
}

// doForCaller is do for a request, whose caller passes on no more rights than it has.
func (d *daemon) doForCaller(ctx context.Context, in session.Intent) (session.Result, error) {
	if in.Op == session.OpNew || in.Op == session.OpResume || in.Op == session.OpReopen {
		in.Launch = dispatch.CallerOf(ctx).Bound(in.Launch)
	}
	return d.do(ctx, in)
}

// do carries out an intent. One whose ctx ends while it waits for its lock is never begun.
func (d *daemon) do(ctx context.Context, in session.Intent) (session.Result, error) {
	_, host := session.SplitID(in.Target)
	edit := d.editFor(in)
	if edit != nil && host == "" {
		return edit(in.Target)
	}
	in.Asked = time.Now()
	unlock, err := d.locks.Lock(ctx, lockName(in))
	if err != nil {
		return session.Result{}, err
	}
	defer unlock()
	var target *session.Session
	if in.Target != "" {
		target, err = d.deck.Session(in.Target)
		if err != nil {
			return session.Result{}, err
		}
	}
	result, err := d.route(ctx, in, target)
	if err != nil {
		return session.Result{}, err
	}
	if result.Session == "" {
		result.Session = in.Target
	}
	if in.Op == session.OpFocus {
		err = d.deck.Focused(in.Target, result.Viewers)
	}
	return result, err
}

// lockName names the lock that an intent waits for. Those without a session wait only for their like, so that a slow
// launch or host holds up nothing else. Focus sends nothing to the agent, so it never waits for a control that does.
func lockName(in session.Intent) string {
	if in.Target == "" || in.Op == session.OpFocus {
		return string(in.Op) + " " + in.Target + "@" + in.Launch.Host
	}
	return in.Target
}

// editFor returns what carries out an intent that changes only the coordinator's state, or nil for any other.
func (d *daemon) editFor(in session.Intent) func(id string) (session.Result, error) {
	switch in.Op {
	case session.OpIgnore:
		return d.deck.Ignore
	case session.OpMute:
		return d.deck.Mute
	case session.OpUnmute:
		return d.deck.Unmute
	case session.OpRename:
		return func(id string) (session.Result, error) { return d.deck.Rename(id, in.Text) }
	case session.OpSnooze:
		return func(id string) (session.Result, error) {
			length, err := time.ParseDuration(in.Text)
			if err != nil {
				return session.Result{}, fmt.Errorf("cannot snooze for %q; give a time such as 15m, of up to 24h", in.Text)
			}
			return d.deck.Snooze(id, length)
		}
	}
	return nil
}

func (d *daemon) route(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	_, host := session.SplitID(in.Target)
	if host != "" || in.Launch.Host != "" {
		return d.hosts.Forward(ctx, in, s)
	}
	switch in.Op {
	case session.OpChoices, session.OpHistory, session.OpNew, session.OpResume, session.OpReopen, session.OpDismissLost:
		return d.launch(ctx, in)
	case session.OpPrefer, session.OpPause, session.OpResetPrefs:
		return d.prefer(in)
	case session.OpDemo:
		if d.Demo {
			return session.Result{Message: "This is the demo"}, nil
		}
		return session.Result{Message: "Demo opened"}, d.OpenDemo()
	}
	if s != nil {
		return d.act(ctx, in, s)
	}
	if in.Op != session.OpFocus {
		return session.Result{}, fmt.Errorf("%q is no operation, or needs a session", in.Op)
	}
	return d.cycle.Next(ctx, func(id string) (session.Result, error) {
		return d.do(ctx, session.Intent{Op: session.OpFocus, Target: id})
	})
}

func (d *daemon) launch(ctx context.Context, in session.Intent) (session.Result, error) {
	if d.Demo {
		return session.Result{}, errors.New("the demo starts no real agents")
	}
	switch in.Op {
	case session.OpChoices:
		return session.Result{Choices: d.launcher.Choices(ctx)}, nil
	case session.OpHistory:
		choices, err := d.launcher.Past(ctx, in.Launch.Starter)
		return session.Result{Choices: choices}, err
	case session.OpReopen:
		return d.launcher.Reopen(ctx, in.Launch.Limit)
	case session.OpDismissLost:
		return d.launcher.DismissLost(), nil
	}
	return d.launcher.Launch(ctx, in)
}

func (d *daemon) act(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	if s.Task != "" {
		return d.tasks.Control(ctx, in.Op, s)
	}
	switch in.Op {
	case session.OpFocus:
		if d.Demo {
			return d.script.Focus(s), nil
		}
		return d.focuser.Focus(ctx, s, in.Afar)
	case session.OpContinue:
		return d.queue.Continue(ctx, s)
	case session.OpQueue:
		return d.queue.Add(ctx, s, in.Text)
	case session.OpClear:
		return d.queue.Clear(s)
	case session.OpMove:
		return d.queue.Move(s, in.To)
	case session.OpInterrupt:
		return d.control.Interrupt(ctx, s)
	case session.OpClose:
		return d.control.Close(ctx, s)
	}
	return session.Result{}, fmt.Errorf("%s cannot %s", s.ID, in.Op)
}

func (c *common) prefer(in session.Intent) (session.Result, error) {
	saved := session.Result{Message: "Saved"}
	switch in.Op {
	case session.OpResetPrefs:
		return saved, c.prefs.Reset()
	case session.OpPause:
		return saved, c.prefs.Pause(in.Text)
	}
	key, value, _ := strings.Cut(in.Text, "=")
	return saved, c.prefs.Set(key, json.RawMessage(value))
}
