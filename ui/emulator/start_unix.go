//go:build unix

package emulator

import (
	"os/exec"
	"syscall"
)

// start runs a program in a session of its own, so that a Ctrl-C that is meant for AgentDeck does not close the window.
func start(argv, env []string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // the person ends it
	return nil
}
