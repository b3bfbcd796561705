//go:build unix

package proc

import "golang.org/x/sys/unix"

// exitOf judges a status as wait(2) gives it.
func exitOf(status unix.WaitStatus) Exit {
	const caughtSignal = 128 // a program that catches a signal and exits adds this to its number
	signal := status.Signal()
	if status.Exited() {
		signal = unix.Signal(status.ExitStatus() - caughtSignal)
	}
	if status.ExitStatus() == 0 || signal == unix.SIGINT || signal == unix.SIGHUP {
		return Quit
	}
	return Failed
}
