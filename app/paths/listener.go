package paths

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"agentdeck/core/wake"
	"agentdeck/providers/localsocket"
)

// Listener is a [net.Listener] on an endpoint that this process holds.
// Close only stops the listening; [Listener.Release] also gives up the lock.
type Listener struct {
	endpoint   Endpoint
	unlockHome func()

	mu       sync.Mutex // guards the rest
	lock     *flock.Flock
	listener net.Listener
	socket   os.FileInfo // the listener's file
	closed   bool
	released bool
}

// listen makes the socket, in place of any other. It needs the endpoint's lock.
func (l *Listener) listen() error {
	path := l.endpoint.socket
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := checkOwner(dir); err != nil {
		return err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // left by a crash, if it is there; listening reports any trouble
	listener, err := localsocket.Listen(path)
	if err != nil {
		return err
	}
	if l.listener != nil {
		l.listener.Close()
	}
	l.listener = listener
	l.socket, _ = Identify(path) // if it has gone already, it is made again
	return nil
}

func (l *Listener) current() net.Listener {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.listener
}

// Accept implements [net.Listener]. It carries on when the socket is made anew.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		listener := l.current()
		conn, err := listener.Accept()
		if err == nil || l.current() == listener {
			return conn, err
		}
	}
}

// Addr implements [net.Listener].
func (l *Listener) Addr() net.Addr { return l.current().Addr() }

// Close implements [net.Listener].
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || l.listener == nil {
		return nil
	}
	l.closed = true
	if IsAt(l.socket, l.endpoint.socket) {
		_ = os.Remove(l.endpoint.socket) // or else the next holder does
	}
	return l.listener.Close()
}

// Release lets another process take the endpoint.
func (l *Listener) Release() {
	l.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.released = true
	l.unlockHome()
	l.lock.Close()
}

// Maintain makes the endpoint's lock and socket again whenever they are deleted, until ctx ends.
//
// If restore is not nil, it is called after each such check, with the check's error or nil, to bring back
// the caller's own files. A deletion in one of the further folders also starts a check. A failure is tried again soon.
//
// It returns [ErrInUse] if another process has taken the endpoint meanwhile, and the caller must then end.
func (l *Listener) Maintain(ctx context.Context, restore func(error) error, further ...string) error {
	dirs := append([]string{filepath.Dir(l.endpoint.lock), filepath.Dir(l.endpoint.socket)}, further...)
	for ctx.Err() == nil {
		awaitDeletion, stop := watchDeletions(dirs)
		err := l.recreateFiles()
		if errors.Is(err, ErrInUse) {
			stop()
			return err
		}
		var restoreErr error
		if restore != nil {
			restoreErr = restore(err)
		}
		if err == nil && restoreErr == nil {
			awaitDeletion(ctx)
		}
		stop()
		_ = wake.Sleep(ctx, deletionGrace) // the loop checks ctx
	}
	return nil
}

// deletionGrace is how long a deletion is given, since rm -r fails if a file comes back while it works.
const deletionGrace = time.Second

// recreateFiles makes the lock file and the socket again, if they are gone.
func (l *Listener) recreateFiles() error {
	if _, err := os.Stat(l.endpoint.home); err != nil { // it is not ours to make
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		return net.ErrClosed
	}
	locked, _ := l.lock.Stat() // it is open
	if !IsAt(locked, l.endpoint.lock) {
		lock, err := l.endpoint.takeLock()
		if err != nil {
			return err
		}
		l.lock.Close()
		l.lock = lock
	}
	if l.closed || IsAt(l.socket, l.endpoint.socket) {
		return nil
	}
	return l.listen()
}
