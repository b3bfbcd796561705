package dispatch

import (
	"context"

	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/caller"
)

func (d *Dispatcher) askHuman(ctx context.Context, q session.Question) (session.Reply, error) {
	asker := CallerOf(ctx).Session
	if asker == "" {
		asker = d.claimedSession(ctx)
	}
	return d.Deck.Ask(ctx, asker, q)
}

func (d *Dispatcher) hold(ctx context.Context, r session.Request) (session.Decision, error) {
	return d.Inbox.Hold(ctx, CallerOf(ctx), r)
}

// claimedSession returns the session that an unidentified caller says it runs for. That is no proof, and gives no grant.
func (d *Dispatcher) claimedSession(ctx context.Context) string {
	return caller.Asker(d.Settings().Catalog, server.PeerPID(ctx), d.Deck.Status().Sessions)
}

func (d *Dispatcher) awaitQuestion(ctx context.Context, _ protocol.None) (string, error) {
	return d.Focuser.AwaitQuestion(ctx, server.PeerPID(ctx))
}

func (d *Dispatcher) awaitWindow(ctx context.Context, _ protocol.None) (string, error) {
	return d.Focuser.AwaitWindow(ctx)
}

func (d *Dispatcher) peek(ctx context.Context, id string) (session.Peek, error) {
	if onAnotherHost(id) {
		return d.Hosts.Peek(ctx, CallerOf(ctx), id)
	}
	return d.Inbox.Peek(ctx, CallerOf(ctx), id)
}

func (d *Dispatcher) answer(ctx context.Context, a session.Answer) (session.Option, error) {
	if onAnotherHost(a.Session) {
		return d.Hosts.Answer(ctx, CallerOf(ctx), a)
	}
	return d.Inbox.Answer(ctx, CallerOf(ctx), a)
}

func (d *Dispatcher) peekForLink(ctx context.Context, p protocol.RemotePeek) (session.Peek, error) {
	return d.Inbox.PeekForLink(ctx, p)
}

func (d *Dispatcher) answerForLink(ctx context.Context, a protocol.RemoteAnswer) (session.Option, error) {
	return d.Inbox.AnswerForLink(ctx, a)
}

// forward has a host carry out an intent. A Focus on its question opens the window here instead, if the host shares its questions.
func (d *Dispatcher) forward(ctx context.Context, in session.Intent, s *session.Session) (session.Result, error) {
	if in.Op != session.OpFocus || s == nil || !s.Asks {
		return d.Hosts.Forward(ctx, in, s)
	}
	if _, err := d.Hosts.Peek(ctx, session.ThePerson(), s.ID); err == nil {
		if result, shown := d.Focuser.ShowInWindow(s, in.Afar); shown {
			return result, nil
		}
	}
	return d.Hosts.Forward(ctx, in, s)
}
