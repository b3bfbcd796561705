package task

import "syscall"

// adoptOrphans cannot: here they go to launchd, and only their group, an earlier listing or [folderVariable] finds them.
func adoptOrphans() error { return nil }

// cliProcAttr returns how the CLI is started.
func cliProcAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // mostly it is empty
}
