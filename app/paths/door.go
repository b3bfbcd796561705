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
	for range 3 { // a look by [Door.Taken] has it for an instant
		taken, err := lock.TryLock()
		if taken || err != nil {
			return lock, err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil, ErrHeld
}

// Taken reports whether a process holds the door.
func (d Door) Taken() bool { return d.anchored() || locked(d.lock) }

func locked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// AwaitRelease returns once nobody holds the door, or ctx ends.
func (d Door) AwaitRelease(ctx context.Context) {
	for ctx.Err() == nil && d.Taken() {
		pause(ctx, 10*time.Millisecond)
	}
}
