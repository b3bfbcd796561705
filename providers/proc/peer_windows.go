package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func peerOf(fd uintptr) int {
	const getPeerPID = 0x58000100 // SIO_AF_UNIX_GETPEERPID
	var pid, size uint32
	// A failure leaves it 0.
	_ = windows.WSAIoctl(windows.Handle(fd), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), 4, &size, nil, 0)
	return int(pid)
}
