package paths

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// watchDeletions starts to watch the folders. await returns once one of them, or a file in one, may have been deleted,
// replaced or moved. It uses inotify itself, since fsnotify would also wake us for each write in all the folders above.
func watchDeletions(dirs []string) (await func(context.Context), stop func()) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return pollDeletions()
	}
	events := os.NewFile(uintptr(fd), "inotify")
	for _, dir := range dirs {
		if err := addWatches(fd, dir); err != nil {
			events.Close()
			return pollDeletions()
		}
	}
	await = func(ctx context.Context) {
		stopWaking := context.AfterFunc(ctx, func() { _ = events.SetReadDeadline(time.Now()) })
		defer stopWaking()
		_, _ = events.Read(make([]byte, 4096)) // any event will do
	}
	return await, func() { events.Close() }
}

// addWatches watches a folder and all above it. Where it is missing, the nearest that exists is watched for its return.
func addWatches(fd int, dir string) error {
	mask := uint32(unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO)
	for path := dir; path != filepath.Dir(path); path = filepath.Dir(path) {
		_, err := unix.InotifyAddWatch(fd, path, mask|unix.IN_MOVE_SELF|unix.IN_MASK_ADD)
		switch {
		case errors.Is(err, unix.ENOENT):
			mask = unix.IN_CREATE | unix.IN_MOVED_TO
		case err != nil && !errors.Is(err, unix.EACCES):
			return err
		case path == dir: // a folder that a process is in tells only its parent of its end
			mask = unix.IN_DELETE
		default:
			mask = 0
		}
	}
	return nil
}
