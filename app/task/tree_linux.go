package task

import (
	"syscall"

	"golang.org/x/sys/unix"

	"agentdeck/core/session"
)

// adoptOrphans has every descendant stay one, whether it calls setsid or forks twice.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// cliProcAttr has the CLI die with us. In a group of its own, its "kill 0" cannot reach us.
func cliProcAttr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// groupMembers has none to add where no orphan gets away.
func groupMembers(int) []session.Key { return nil }

// killGroup has nothing to do where no orphan gets away.
func killGroup(int) {}
