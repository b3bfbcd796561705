package inbox

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

var errNotShared = message.New("inbox_not_shared",
	"its screens and questions stay there; on that host, set inbox.remote = true and run agentdeck config apply")

// PeekForLink is [Inbox.Peek] for another machine, if the config allows that.
func (i *Inbox) PeekForLink(ctx context.Context, p protocol.RemotePeek) (session.Peek, error) {
	if !i.options.Settings().Inbox.Remote {
		return session.Peek{}, errNotShared
	}
	return i.Peek(ctx, p.By.Caller(), p.Session)
}

// AnswerForLink is [Inbox.Answer] for another machine, if the config allows that.
func (i *Inbox) AnswerForLink(ctx context.Context, a protocol.RemoteAnswer) (session.Option, error) {
	if !i.options.Settings().Inbox.Remote {
		return session.Option{}, errNotShared
	}
	return i.Answer(ctx, a.By.Caller(), a.Answer)
}
