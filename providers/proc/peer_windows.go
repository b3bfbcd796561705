package proc

import "net"

// Peer returns the process at the other end of a named pipe, as the system names it, or 0 for any other connection.
func Peer(conn net.Conn) int {
	if pipe, ok := conn.(interface{ PeerPID() int }); ok {
		return pipe.PeerPID()
	}
	return 0
}
