package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TIOCGETA

// countUnread asks a terminal how much input waits in it. It is FIONREAD, which x/sys lacks here.
const countUnread = 0x4004667f

// IsOwn reports whether a process runs as our user.
func IsOwn(pid int) bool {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && int(info.Eproc.Ucred.Uid) == os.Getuid()
}
