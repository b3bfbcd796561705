package paths

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"agentdeck/core/wake"
	"agentdeck/providers/localsocket"
)

// ErrInUse means that another process holds the endpoint.
var ErrInUse = errors.New("held by another process")

// Endpoint is an owner-only socket, and the lock that lets only one process listen on it. That process is its holder.
type Endpoint struct{ home, lock, socket string }

// Dial connects to the endpoint's holder. If there is none, the error is [os.ErrNotExist].
func (e Endpoint) Dial(ctx context.Context) (net.Conn, error) {
	if err := checkOwner(filepath.Dir(e.socket)); err != nil {
		return nil, err
	}
	return localsocket.Dial(ctx, e.socket)
}

// AwaitDial connects to the endpoint's holder, as soon as there is one. It fails only when ctx ends.
func (e Endpoint) AwaitDial(ctx context.Context) (net.Conn, error) {
	waits := wake.NewBackoff(20*time.Millisecond, pollEvery)
	for {
		conn, err := e.Dial(ctx)
		if err == nil {
			return conn, nil
		}
		// A holder takes the lock first, and then makes the socket in place of any old one.
		awaitChange, stop := watchDeletions([]string{e.socket})
		if !e.InUse() {
			awaitChange(ctx)
			waits.Reset()
		}
		stop()
		if err := waits.Wait(ctx); err != nil {
			return nil, err
		}
	}
}

// Listen makes this process the endpoint's holder, or returns [ErrInUse].
func (e Endpoint) Listen() (*Listener, error) {
	if e.homeLocked() {
		return nil, ErrInUse
	}
	lock, err := e.takeLock()
	if err != nil {
		return nil, err
	}
	unlockHome := e.lockHome()
	l := &Listener{endpoint: e, lock: lock, unlockHome: unlockHome}
	if err := l.listen(); err != nil {
		l.Release()
		return nil, err
	}
	return l, nil
}

func (e Endpoint) takeLock() (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(e.lock), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(e.lock)
	for range 3 { // [Endpoint.InUse] takes the lock for an instant
		taken, err := lock.TryLock()
		if taken || err != nil {
			return lock, err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil, ErrInUse
}

// InUse reports whether a process holds the endpoint.
func (e Endpoint) InUse() bool { return e.homeLocked() || locked(e.lock) }

func locked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// AwaitRelease returns once nobody holds the endpoint, or ctx ends.
func (e Endpoint) AwaitRelease(ctx context.Context) {
	for ctx.Err() == nil && e.InUse() {
		_ = wake.Sleep(ctx, 10*time.Millisecond) // the loop checks ctx
	}
}
