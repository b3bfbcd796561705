//go:build unix

package task

import (
	"errors"
	"os/exec"
	"syscall"
)

// reap waits for every child, adopted ones included, and sends the exit status of cmd's to exited.
func reap(cmd *exec.Cmd, exited chan<- int) {
	child := cmd.Process.Pid
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil { // no child is left
			return
		}
		if pid == child {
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
