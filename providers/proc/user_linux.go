package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TCGETS

// countUnread asks a terminal how much input waits in it.
const countUnread = unix.TIOCINQ

// IsOwn reports whether a process runs as our user.
func IsOwn(pid int) bool {
	var info unix.Stat_t
	err := unix.Stat(path(pid, ""), &info)
	return err == nil && int(info.Uid) == os.Getuid()
}
