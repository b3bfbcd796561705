package dispatch

import (
	"context"
	"sync"

	"agentdeck/app/server"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

type callerKey struct{}

// CallerOf says who made the request being answered. That is worked out when it is first
// asked, so ask before the caller can have gone. Without a request, it is an agent with no grant.
func CallerOf(ctx context.Context) session.Caller {
	if caller, ok := ctx.Value(callerKey{}).(func() session.Caller); ok {
		return caller()
	}
	return session.Caller{}
}

// Policy is the control socket's. It holds each request to the grants of its caller, whom identify names.
func Policy(identify func(pid int) session.Caller) server.Policy {
	return func(ctx context.Context, req protocol.Request) (context.Context, error) {
		caller := sync.OnceValue(func() session.Caller { return identify(server.PeerPID(ctx)) })
		return context.WithValue(ctx, callerKey{}, caller), permit(req, caller)
	}
}

// ReadOthersTask refuses a caller who may not read a task that it did not start.
func ReadOthersTask(c session.Caller) error { return need{read, "read another's task"}.check(c) }

// StopOthersTask refuses a caller who may not stop a task that it did not start.
func StopOthersTask(c session.Caller) error { return need{write, "stop another's task"}.check(c) }
