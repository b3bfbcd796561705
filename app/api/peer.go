package api

import (
	"context"
	"net"
	"sync"

	"agentdeck/core/session"
)

type (
	peerKey   struct{}
	callerKey struct{}
)

// PeerPID returns the process that made the request being answered, as the
// kernel names it, or 0 if it did not come over the control socket.
func PeerPID(ctx context.Context) int {
	pid, _ := ctx.Value(peerKey{}).(int)
	return pid
}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	pid := 0
	if socket, ok := conn.(*net.UnixConn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { pid = peerOf(fd) }) // a closed socket has no peer
		}
	}
	return context.WithValue(ctx, peerKey{}, pid)
}

// CallerOf says who made the request being answered. That is worked out when it is first
// asked, so ask before the caller can have gone. Without a request, it is an agent with no grant.
func CallerOf(ctx context.Context) session.Caller {
	if caller, ok := ctx.Value(callerKey{}).(func() session.Caller); ok {
		return caller()
	}
	return session.Caller{}
}

// authorize checks a request against the rules, and returns the context in which to answer it.
// Each request is checked anew, so that a grant which is taken away is gone from open connections too.
func (s Server) authorize(ctx context.Context, req Request) (context.Context, error) {
	if s.Identify == nil {
		return ctx, nil
	}
	caller := sync.OnceValue(func() session.Caller { return s.Identify(PeerPID(ctx)) })
	return context.WithValue(ctx, callerKey{}, caller), permit(req, caller)
}
