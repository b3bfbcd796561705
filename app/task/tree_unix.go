//go:build unix

package task

import (
	"errors"
	"os/exec"
	"syscall"
)

// reap waits for every child, adopted ones included, and tells how cmd's ended.
func reap(cmd *exec.Cmd, exited chan<- int) {
	for child := cmd.Process.Pid; ; {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid == child:
			child = 0 // an orphan may come to have its pid
			exited <- exitStatus(status)
		}
	}
}

// exitStatus is as a shell gives it.
func exitStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
