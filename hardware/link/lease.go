package link

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lease is the path of a lock file, through which an installer borrows the
// board from a mirror in another process. The lock ends with its holder.
type Lease string

// Take waits for any other installer, then holds the lease until release is called.
func (l Lease) Take(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(string(l))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", l, err)
	}
	_ = os.Chtimes(string(l), time.Now(), time.Now()) // inotify tells a mirror only if both times change
	return func() { lock.Close() }, nil
}

// Check reports whether the lease is held now, and when it was last taken.
func (l Lease) Check() (held bool, taken time.Time) {
	info, err := os.Stat(string(l))
	if err != nil {
		return false, time.Time{}
	}
	lock := flock.New(string(l))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free, info.ModTime()
}
