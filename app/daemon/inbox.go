package daemon

import (
	"context"
	"errors"
	"fmt"

	"agentdeck/app/dispatch"
	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
)

var errAnswersOff = errors.New("answering is off; set inbox.answers = true, and run agentdeck config apply")

// askHuman answers [protocol.AskHuman].
func (d *daemon) askHuman(ctx context.Context, q session.Question) (session.Reply, error) {
	asker := dispatch.CallerOf(ctx).Session
	if asker == "" {
		asker = caller.Asker(d.settings.Load().Catalog, server.PeerPID(ctx), d.Status().Sessions)
	}
	return d.Ask(ctx, asker, q)
}

// awaitQuestion answers [protocol.AwaitQuestion].
func (d *daemon) awaitQuestion(ctx context.Context, _ protocol.None) (string, error) {
	return d.router.AwaitQuestion(ctx, server.PeerPID(ctx))
}

// peek answers [protocol.Peek].
func (d *daemon) peek(ctx context.Context, id string) (session.Peek, error) {
	s, err := d.Session(id)
	if err == nil {
		err = d.visible(s)
	}
	switch {
	case err != nil:
		return session.Peek{}, err
	case s.Asks:
		return d.Question(id)
	}
	peek, err := d.discovery.Peek(ctx, s)
	if s.State.Blocked() && !d.settings.Load().Inbox.Answers {
		peek = session.Peek{Text: peek.Text, Refusal: errAnswersOff.Error()}
	}
	return peek, err
}

// answer answers [protocol.Answer]. A question needs no setting, since nothing is typed for it.
func (d *daemon) answer(ctx context.Context, a session.Answer) (picked session.Option, err error) {
	caller := dispatch.CallerOf(ctx)
	err = d.InTurn(ctx, a.Session, func(s *session.Session) (err error) {
		switch err = d.visible(s); {
		case err != nil:
		case caller.Session == s.ID:
			err = fmt.Errorf("%s cannot answer for itself", s.ID)
		case s.Asks:
			picked, err = d.Reply(caller, a)
		case !d.settings.Load().Inbox.Answers:
			err = errAnswersOff
		default:
			picked, err = d.discovery.Answer(ctx, s, func() session.State { return d.stateOf(s.ID) }, a)
		}
		return err
	})
	if err == nil {
		d.Log.Info("answered", "session", a.Session, "option", a.Option, "by", caller.String())
	}
	return picked, err
}

// visible returns why the session has nothing to show on this machine, or nil.
func (d *daemon) visible(s *session.Session) error {
	switch {
	case s.Host != session.Local && s.Asks:
		return fmt.Errorf("its question stays on %s; answer it with agentdeck inbox there", s.Host)
	case s.Host != session.Local:
		return fmt.Errorf("its screen stays on %s, and is never sent here", s.Host)
	case d.discovery == nil && !s.Asks:
		return errors.New("the demo's agents are scripted, and have no screens")
	}
	return nil
}

func (d *daemon) stateOf(id string) session.State {
	if s, err := d.Session(id); err == nil {
		return s.State
	}
	return session.Unknown
}
