package server

import (
	"context"
	"net"

	"agentdeck/providers/proc"
)

type peerKey struct{}

// PeerPID returns the process that made the request being answered, as the
// kernel names it, or 0 if it did not come over a local socket.
func PeerPID(ctx context.Context) int {
	pid, _ := ctx.Value(peerKey{}).(int)
	return pid
}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, proc.Peer(conn))
}
