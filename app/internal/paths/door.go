package paths

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld means that another process holds the door.
var ErrHeld = errors.New("held by another process")

// Door is an owner-only socket, and the lock that makes one process its holder.
type Door struct{ home, lock, socket string }

// Dial connects to the door's holder. If there is none, the error is [os.ErrNotExist].
func (d Door) Dial(ctx context.Context) (net.Conn, error) {
	if err := private(filepath.Dir(d.socket)); err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", d.socket)
	if errors.Is(err, errRefused) {
		return nil, &os.PathError{Op: "dial", Path: d.socket, Err: os.ErrNotExist}
	}
	return conn, err
}

// Hold takes the door, or returns [ErrHeld].
func (d Door) Hold() (*Held, error) {
	if d.anchored() {
		return nil, ErrHeld
	}
	lock, err := d.takeLock()
	if err != nil {
		return nil, err
	}
	h := &Held{door: d, lock: lock, unanchor: d.anchor()}
	if err := h.listen(); err != nil {
		h.Release()
		return nil, err
	}
	return h, nil
}

func (d Door) takeLock() (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(d.lock), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(d.lock)
	taken, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, ErrHeld
	}
	return lock, nil
}

// AwaitRelease returns once nobody holds the door, or ctx ends.
func (d Door) AwaitRelease(ctx context.Context) {
	lock := flock.New(d.lock)
	defer lock.Close()
	_, _ = lock.TryRLockContext(ctx, 10*time.Millisecond) // there is no more to do either way
}
