//go:build !portable

package ttywatch

import (
	"context"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const ptyDir = "/dev/pts"

// consoles are the terminals on which a person can log in with no desktop.
var consoles = []string{"/dev/tty1", "/dev/tty2", "/dev/tty3", "/dev/tty4", "/dev/tty5", "/dev/tty6"}

// activityEvents has a watch on each terminal that ends with its first event.
type activityEvents struct {
	conn    syscall.RawConn
	watches map[string]int // by the terminal's path
}

func openActivityEvents(ctx context.Context, changed func()) *activityEvents {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), "inotify")
	conn, err := file.SyscallConn()
	if err == nil {
		_, err = unix.InotifyAddWatch(fd, ptyDir, unix.IN_CREATE)
	}
	if err != nil {
		_ = file.Close()
		return nil
	}
	context.AfterFunc(ctx, func() { _ = file.Close() })
	go listenForActivity(file, changed)
	return &activityEvents{conn: conn}
}

func listenForActivity(file *os.File, changed func()) {
	buf := make([]byte, 4096)
	for {
		n, err := file.Read(buf)
		if err != nil {
			return
		}
		for e := range events(buf[:n]) {
			if e.mask&unix.IN_IGNORED == 0 { // which only says that a watch has ended
				changed()
			}
		}
	}
}

// take watches each terminal again. The kernel gives back the same watch only for the same terminal, and only if that has not written.
func (e *activityEvents) take(skip map[string]bool) []string {
	var active []string
	renewed := map[string]int{}
	renew := func(fd uintptr) {
		for _, tty := range terminals() {
			if skip[tty] || !isOwn(tty) {
				continue
			}
			watch, err := unix.InotifyAddWatch(int(fd), tty, unix.IN_MODIFY|unix.IN_ONESHOT)
			renewed[tty] = watch
			if err != nil || watch != e.watches[tty] {
				active = append(active, tty)
			}
		}
	}
	_ = e.conn.Control(renew) // it fails once the file is closed
	e.watches = renewed
	return active
}

func terminals() []string {
	all := slices.Clone(consoles)
	entries, _ := os.ReadDir(ptyDir) // unreadable is empty
	for _, entry := range entries {
		if entry.Name() != "ptmx" {
			all = append(all, ptyDir+"/"+entry.Name())
		}
	}
	return all
}

func isOwn(tty string) bool {
	var info unix.Stat_t
	err := unix.Stat(tty, &info)
	return err == nil && int(info.Uid) == os.Getuid()
}
