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
)

// Held is a door that this process holds, and a [net.Listener] on its socket. Closing it only stops the listening.
type Held struct {
	door     Door
	unanchor func()

	mu       sync.Mutex // guards the rest
	lock     *flock.Flock
	listener *net.UnixListener
	socket   os.FileInfo // the listener's file
	closed   bool
	released bool
}

// listen makes the socket, in place of any other. It needs the door's lock.
func (h *Held) listen() error {
	path := h.door.socket
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := private(dir); err != nil {
		return err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // left by a crash, if it is there; listening reports any trouble
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return errors.Join(err, listener.Close())
	}
	listener.SetUnlinkOnClose(false) // by then the path may be another's
	if h.listener != nil {
		h.listener.Close()
	}
	h.listener = listener
	h.socket, _ = os.Lstat(path) // if it has gone already, it is made again
	return nil
}

func (h *Held) current() *net.UnixListener {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.listener
}

// Accept implements [net.Listener]. It carries on when the socket is made anew.
func (h *Held) Accept() (net.Conn, error) {
	for {
		listener := h.current()
		conn, err := listener.Accept()
		if err == nil || h.current() == listener {
			return conn, err
		}
	}
}

// Addr implements [net.Listener].
func (h *Held) Addr() net.Addr { return h.current().Addr() }

// Close implements [net.Listener].
func (h *Held) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || h.listener == nil {
		return nil
	}
	h.closed = true
	if IsAt(h.socket, h.door.socket) {
		_ = os.Remove(h.door.socket) // or else the next holder does
	}
	return h.listener.Close()
}

// Release lets another process take the door.
func (h *Held) Release() {
	h.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.released = true
	h.unanchor()
	h.lock.Close()
}

// Keep makes the door's lock and socket again whenever they are deleted, until ctx ends. It then calls any restore, as
// it does when anything leaves one of the further folders, with its own failure or nil. After a failure of either
// it tries again soon. It returns [ErrHeld] if another process has taken the door meanwhile, and the caller must end.
func (h *Held) Keep(ctx context.Context, restore func(error) error, further ...string) error {
	dirs := append([]string{filepath.Dir(h.door.lock), filepath.Dir(h.door.socket)}, further...)
	for ctx.Err() == nil {
		awaitLoss, stop := watchLosses(dirs)
		err := h.mend()
		if errors.Is(err, ErrHeld) {
			stop()
			return err
		}
		if restore != nil {
			err = errors.Join(err, restore(err))
		}
		if err == nil {
			awaitLoss(ctx)
		}
		stop()
		pause(ctx, deletionEnds)
	}
	return nil
}

// deletionEnds is how long a deletion is given, since rm -r fails if a file comes back while it works.
const deletionEnds = time.Second

func (h *Held) mend() error {
	if _, err := os.Stat(h.door.home); err != nil { // it is not ours to make
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.released {
		return net.ErrClosed
	}
	locked, _ := h.lock.Stat() // it is open
	if !IsAt(locked, h.door.lock) {
		lock, err := h.door.takeLock()
		if err != nil {
			return err
		}
		h.lock.Close()
		h.lock = lock
	}
	if h.closed || IsAt(h.socket, h.door.socket) {
		return nil
	}
	return h.listen()
}
