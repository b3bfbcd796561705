package remote

import (
	"context"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// peekTimeout is how long a host may take to show a screen.
const peekTimeout = 5 * time.Second

// answerInTime is [protocol.LinkAnswer] over a link.
var answerInTime = protocol.Method[timedAnswer, session.Option]{Op: protocol.LinkAnswer.Op}

// timedAnswer expires as a [timedIntent] does, since a later dialog may look just the same.
type timedAnswer struct {
	protocol.RemoteAnswer
	Until time.Time `json:"until"`
}

// Peek returns what a host's session shows, if that host allows it.
func (hs *Hosts) Peek(ctx context.Context, by session.Caller, id string) (session.Peek, error) {
	own, name := session.SplitID(id)
	l, err := hs.linkTo(name)
	if err != nil {
		return session.Peek{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, peekTimeout, silenceError(peekTimeout))
	defer cancel()
	far, err := protocol.LinkPeek.Call(ctx, l, protocol.RemotePeek{By: protocol.RemoteCallerOf(by), Session: own})
	if err != nil {
		return session.Peek{}, refusedBy(name, err)
	}
	return sanitizePeek(far), nil
}

// Answer has a host pick one of the options that [Hosts.Peek] gave, at most once.
func (hs *Hosts) Answer(ctx context.Context, by session.Caller, a session.Answer) (session.Option, error) {
	id := a.Session
	own, name := session.SplitID(id)
	l, err := hs.linkTo(name)
	if err != nil {
		return session.Option{}, err
	}
	a.Session = own
	sent := protocol.RemoteAnswer{By: protocol.RemoteCallerOf(by), Answer: a}
	var picked session.Option
	err = l.once(ctx, time.Now(), func(ctx context.Context, until time.Time) (err error) {
		picked, err = answerInTime.Call(ctx, l, timedAnswer{RemoteAnswer: sent, Until: until})
		return err
	})
	if err != nil {
		return session.Option{}, refusedBy(name, err)
	}
	hs.log.Info("answered", "session", id, "option", a.Option, "by", by.String())
	return sanitizeOption(picked), nil
}
