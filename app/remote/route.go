package remote

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agentdeck/app/client"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/viewer"
	"agentdeck/ui/emulator"
)

const (
	// intentLifetime is how long an intent may take to reach its host.
	intentLifetime = 10 * time.Second
	// doTimeout is how long the host may take to carry it out.
	doTimeout = time.Minute
	// attachWithin is how long a terminal that Focus opened has to log in and attach.
	attachWithin = 15 * time.Second
	// attachPoll is how often the host is asked whether it has.
	attachPoll = 250 * time.Millisecond
)

// Forward has a host carry out an intent: the host of its target s, or with none, that of its launch.
func (hs *Hosts) Forward(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	own, name := session.SplitID(in.Target)
	name = cmp.Or(name, in.Launch.Host)
	l, err := hs.linkTo(name)
	if err != nil {
		return session.Result{}, err
	}
	to, toHost := session.SplitID(in.To)
	if in.To != "" && toHost != name {
		return session.Result{}, message.New("move_needs_same_host",
			"the prompts of {session} can only move to another session on {host}", in.Target, name)
	}
	in.Target = own
	in.To = to
	in.Launch.Host = ""
	token := in.ActivationToken
	in.ActivationToken = "" // it is this desktop's
	in.Tentative = in.Op == session.OpFocus
	far, err := l.send(ctx, in)
	if err != nil {
		return session.Result{}, refusedBy(name, err)
	}
	switch {
	case in.Op == session.OpChoices, in.Op == session.OpHistory:
		return session.Result{Choices: l.sanitizeChoices(far.Choices)}, nil
	case in.Op == session.OpFocus && s != nil:
		return hs.focus(ctx, l, *s, far.Viewers, token)
	case in.Op != session.OpQueue && in.Prompt != "" && far.Message.Code != message.StartedWithPrompt:
		return session.Result{}, message.New("host_takes_no_first_prompt", "it was started without the prompt; upgrade AgentDeck on {host}", name)
	}
	id, _ := coordinator.HostSessionID(far.Session, name) // with none, the target stands
	return session.Result{Session: id, Message: session.PrintableMessage(far.Message, coordinator.MaxMessage)}, nil
}

// send has the host carry out an intent, at most once.
func (l *link) send(ctx context.Context, in session.Intent) (session.Result, error) {
	var result protocol.Result
	err := l.once(ctx, cmp.Or(in.Asked, time.Now()), func(ctx context.Context, until time.Time) (err error) {
		result, err = doInTime.Call(ctx, l, timedIntent{Intent: protocol.IntentOf(in), Until: until})
		return err
	})
	return result.Domain(), err
}

// once makes a call that acts on the host, unless that is silent. It gives call the time, by the host's clock, at which it expires.
func (l *link) once(ctx context.Context, asked time.Time, call func(ctx context.Context, until time.Time) error) error {
	ctx, cancel := context.WithTimeout(ctx, doTimeout)
	defer cancel()
	until := asked.Add(intentLifetime)
	heartbeatCtx, cancelHeartbeat := context.WithDeadline(ctx, until)
	defer cancelHeartbeat()
	theirs, err := heartbeat.Call(heartbeatCtx, l, protocol.None{})
	if err != nil {
		return message.New("host_silent", "no answer, so nothing was sent")
	}
	err = call(ctx, theirs.Add(time.Until(until)))
	gaveUp := err != nil && ctx.Err() != nil
	if gaveUp || errors.Is(err, client.ErrClosed) {
		return message.New("host_outcome_unknown", "no answer came, so it may or may not have been done")
	}
	return err
}

// focus shows a session whose pane was just selected, and only then has its host silence the alert.
func (hs *Hosts) focus(ctx context.Context, l *link, s session.Session, viewers session.Viewers, token string) (session.Result, error) {
	result, err := hs.show(ctx, l, s, viewers, token)
	if err != nil || result.Unseen {
		return result, err
	}
	own, _ := session.SplitID(s.ID)
	_, _ = l.send(ctx, session.Intent{Op: session.OpFocus, Target: own}) // if that fails, the alert stands
	return result, nil
}

// show raises the terminal of this machine that shows a session whose pane was just selected, or opens one.
func (hs *Hosts) show(ctx context.Context, l *link, s session.Session, viewers session.Viewers, token string) (session.Result, error) {
	inTmux := s.Pane != ""
	s.Pane = "" // it is no pane of ours
	var err error
	terminal := viewer.SSHTerminal(ctx, viewers, l.process.Process.Pid)
	switch {
	case terminal != nil:
		terminal.ActivationToken = token
		var result session.Result
		result, err = hs.raise(ctx, &s, *terminal)
		if err == nil {
			return result, nil
		}
	case !inTmux:
		err = message.New("no_local_terminal", "no terminal on this machine shows it")
	case l.host.WSL != "" && len(viewers) > 0:
		err = message.New("window_ambiguous", "AgentDeck cannot tell which window shows it")
	default:
		own, _ := session.SplitID(s.ID)
		err = emulator.Open(l.mode.command(l.host, true, "link", "--attach", own)...)
		if err == nil {
			err = l.awaitViewer(ctx, own)
		}
		if err == nil {
			return session.Result{Message: message.New("terminal_opened", "Terminal opened"), Reached: session.ReachedWindow}, nil
		}
	}
	if !inTmux {
		return session.Result{}, message.New(message.TerminalNotRaised, "cannot raise the terminal of {session}: {cause}", s.ID, err)
	}
	said := message.New("pane_selected_only", "Pane selected; {cause}", err)
	inView := len(viewers) > 0 && (terminal == nil || !terminal.OnDesktop()) // as far as can be told
	return session.Result{Message: session.PrintableMessage(said, coordinator.MaxMessage), Reached: session.ReachedPane, Unseen: !inView}, nil
}

// awaitViewer waits until the host has a terminal on the session's pane.
func (l *link) awaitViewer(ctx context.Context, id string) error {
	deadline := time.Now().Add(attachWithin)
	for time.Now().Before(deadline) && ctx.Err() == nil {
		far, err := l.send(ctx, session.Intent{Op: session.OpFocus, Target: id, Tentative: true})
		if err != nil || len(far.Viewers) > 0 {
			return err
		}
		_ = wake.Sleep(ctx, attachPoll) // the loop's condition sees the context's end
	}
	return message.New("terminal_not_attached", "the terminal that was opened did not attach")
}
