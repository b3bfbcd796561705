package usb

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"agentdeck/core/wake"
)

// WatchDir signals when an entry of dir comes, goes, or is given another mode or time. It does not use fsnotify,
// which would also wake for every write to /dev/null.
func WatchDir(ctx context.Context, dir string) <-chan struct{} {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return poll(ctx)
	}
	events := os.NewFile(uintptr(fd), "inotify")
	if !watchNearest(fd, dir) {
		events.Close()
		return poll(ctx)
	}
	changed := wake.NewSignal()
	context.AfterFunc(ctx, func() { _ = events.SetReadDeadline(time.Now()) })
	go func() {
		defer events.Close()
		buf := make([]byte, 4096)
		for {
			if _, err := events.Read(buf); err != nil {
				return
			}
			watchNearest(fd, dir)
			changed.Notify()
		}
	}()
	return changed
}

// watchNearest watches dir or else its nearest ancestor, since
// /dev/serial/by-id exists only while a device is plugged in.
func watchNearest(fd int, dir string) bool {
	const changes = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_ATTRIB
	if _, err := unix.InotifyAddWatch(fd, dir, changes); err == nil {
		return true
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return false
	}
	watching := watchNearest(fd, parent)
	if watching {
		_, _ = unix.InotifyAddWatch(fd, dir, changes) // in case it appeared before its parent was watched
	}
	return watching
}
