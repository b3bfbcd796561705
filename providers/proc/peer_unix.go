//go:build unix

package proc

import "net"

// Peer returns the process at the other end of a Unix socket, as the kernel names it, or 0 for any other connection.
func Peer(conn net.Conn) (pid int) {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return 0
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Control(func(fd uintptr) { pid = peerOf(fd) }) // a closed socket has no peer
	return pid
}
