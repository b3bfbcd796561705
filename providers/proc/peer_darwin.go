package proc

import "golang.org/x/sys/unix"

func peerOf(fd uintptr) int {
	pid, _ := unix.GetsockoptInt(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERPID) // a failure leaves it 0
	return pid
}
