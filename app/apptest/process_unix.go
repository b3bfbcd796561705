//go:build unix

package apptest

import "syscall"

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // it may be empty
}
