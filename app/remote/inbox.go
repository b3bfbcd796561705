package remote

import (
	"context"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/message"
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
	ctx, cancel := context.WithTimeoutCause(ctx, peekTimeout, silence(peekTimeout))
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
	var picked session.Option
	err = l.once(ctx, time.Now(), func(ctx context.Context, until time.Time) (err error) {
		picked, err = answerInTime.Call(ctx, l, timedAnswer{RemoteAnswer: protocol.RemoteAnswer{By: protocol.RemoteCallerOf(by), Answer: a}, Until: until})
		return err
	})
	if err != nil {
		return session.Option{}, refusedBy(name, err)
	}
	hs.log.Info("answered", "session", id, "option", a.Option, "by", by.String())
	return sanitizeOption(picked), nil
}

// sanitizePeek makes what a host shows safe to draw. It cuts none of the text, all of which must be seen before an answer.
func sanitizePeek(far session.Peek) session.Peek {
	const maxOptions = 100
	p := session.Peek{
		Text: session.PrintableLines(far.Text), Question: far.Question, Held: far.Held, Top: max(0, far.Top),
		Fingerprint:   session.Printable(far.Fingerprint, coordinator.MaxMessage),
		Refusal:       session.Printable(far.Refusal, coordinator.MaxMessage),
		RefusalDetail: session.PrintableMessage(far.RefusalDetail, coordinator.MaxMessage),
	}
	for _, option := range far.Options[:min(len(far.Options), maxOptions)] {
		p.Options = append(p.Options, sanitizeOption(option))
	}
	return p
}

func sanitizeOption(far session.Option) session.Option {
	return session.Option{
		Label: session.Printable(far.Label, coordinator.MaxMessage), Rule: session.PrintableLines(far.Rule),
		Typed: far.Typed, Unavailable: far.Unavailable,
	}
}

// refusedBy returns a host's error, safe to show.
func refusedBy(host string, err error) error {
	return message.New("host_refused", "{host}: {cause}", host, session.PrintableMessage(message.Of(err), coordinator.MaxMessage))
}
