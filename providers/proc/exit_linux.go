package proc

import (
	"context"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"agentdeck/core/session"
)

// awaitExit blocks until the process or ctx ends, unless the kernel refuses the watch.
func awaitExit(ctx context.Context, key session.Key) Exit {
	fd, err := unix.PidfdOpen(key.PID, unix.PIDFD_NONBLOCK)
	if err != nil { // gone already, or a kernel before 5.10
		return UnknownExit
	}
	file := os.NewFile(uintptr(fd), "pidfd")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	conn, err := file.SyscallConn()
	if err != nil {
		return UnknownExit
	}
	exit := UnknownExit
	_ = conn.Read(func(fd uintptr) bool { // it fails only with ctx
		if !gone(key) {
			return false
		}
		exit = zombieExit(key.PID)
		if exit == UnknownExit {
			exit = collectedExit(int(fd))
		}
		return true
	})
	return exit
}

// zombieExit tells of a process that its parent has yet to collect.
func zombieExit(pid int) Exit {
	const exitCodeField = 52     // as numbered in proc(5)
	data, _ := read(pid, "stat") // unreadable has no fields
	fields := statFields(data)
	if len(fields) <= exitCodeField-firstStatField || !isZombie(fields[0]) {
		return UnknownExit
	}
	status, err := strconv.ParseUint(fields[exitCodeField-firstStatField], 10, 32)
	if err != nil {
		return UnknownExit
	}
	return exitOf(unix.WaitStatus(status))
}

// collectedExit tells of a process that its parent has collected. It needs Linux 6.15.
func collectedExit(pidfd int) Exit {
	info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_EXIT}
	err := unix.IoctlPidfdInfo(pidfd, &info)
	if err != nil || info.Mask&unix.PIDFD_INFO_EXIT == 0 {
		return UnknownExit
	}
	return exitOf(unix.WaitStatus(info.Exit_code))
}
