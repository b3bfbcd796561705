package server

import (
	"context"
	"net"
)

type peerKey struct{}

// PeerPID returns the process that made the request being answered, as the
// kernel names it, or 0 if it did not come over a Unix socket.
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
