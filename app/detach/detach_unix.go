//go:build unix

package detach

import "syscall"

// Attr gives a child no terminal: none to take over or ask for a password on, and none whose end would end it.
func Attr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
