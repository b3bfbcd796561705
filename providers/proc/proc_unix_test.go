//go:build unix

package proc

import (
	"syscall"
	"testing"

	"agentdeck/core/testwait"

	"github.com/creack/pty"
)

func TestAProcessOnATerminalIsInFrontAndCanBeStopped(t *testing.T) {
	outer, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer outer.Close()
	defer tty.Close()
	cmd := childCommand(t)
	cmd.Stdin, cmd.SysProcAttr = tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if p := must(Stat(cmd.Process.Pid)); p.TTY != tty.Name() || !p.Foreground || p.Stopped {
		t.Errorf("on %s, got %+v", tty.Name(), p)
	}
	if err := cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	testwait.Until(t, "it to stop", func() bool { return must(Stat(cmd.Process.Pid)).Stopped })
}
