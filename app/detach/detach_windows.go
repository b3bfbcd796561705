package detach

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Attr gives a child a console of its own, which has no window.
func Attr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
