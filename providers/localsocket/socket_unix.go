//go:build unix

package localsocket

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"
)

// MaxPath is the longest path that every Unix takes.
const MaxPath = 103

// Listen makes an owner-only socket at a path that is free.
func Listen(path string) (net.Listener, error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // by then the path may be another's
	return listener, nil
}

// Dial connects to a path. If nobody listens there, the error is [os.ErrNotExist].
func Dial(ctx context.Context, path string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Name: path, Net: "unix"}) // DialContext would link DNS
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil, &os.PathError{Op: "dial", Path: path, Err: os.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// Is reports whether a connection is of this package's kind. An empty write to one fails once the other end has closed.
func Is(conn net.Conn) bool {
	_, is := conn.(*net.UnixConn)
	return is
}
