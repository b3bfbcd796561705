package client

import (
	"context"
	"errors"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// AskHuman puts a question in the inbox, and waits for as long as it does. When ctx ends, the question is withdrawn.
func AskHuman(ctx context.Context, c protocol.Caller, q session.Question) (session.Reply, error) {
	q, err := q.Clean()
	if err != nil {
		return session.Reply{}, err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, q.Timeout+StartTimeout, ErrFrozen)
	defer cancel()
	reply, err := protocol.AskHuman.Call(waiting, c, q)
	if err != nil && ctx.Err() != nil {
		return reply, message.New("question_withdrawn", "interrupted, so the question is withdrawn")
	}
	if errors.Is(err, ErrClosed) {
		return reply, message.New("stopped_before_answer", "AgentDeck stopped before the question was answered; start it, and ask again")
	}
	return reply, err
}
