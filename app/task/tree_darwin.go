package task

import (
	"syscall"

	"golang.org/x/sys/unix"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// adoptOrphans cannot: here they go to launchd, and only their group, an earlier listing or [folderVariable] finds them.
func adoptOrphans() error { return nil }

// cliProcAttr returns how the CLI is started.
func cliProcAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// groupMembers finds the orphans that no listing saw below the task.
func groupMembers(leader int) (keys []session.Key) {
	if leader == 0 {
		return nil
	}
	members, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", leader) // unreadable is empty
	for i := range members {
		if key, err := proc.KeyOf(int(members[i].Proc.P_pid)); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // mostly it is empty
}
