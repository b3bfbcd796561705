package task

import "syscall"

// adoptOrphans cannot: here they go to launchd, and only their group or a census holds them.
func adoptOrphans() error { return nil }

// dependent is for the CLI.
func dependent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // mostly it is empty
}
