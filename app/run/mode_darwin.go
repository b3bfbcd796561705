package run

import "golang.org/x/sys/unix"

const (
	getMode, setMode = unix.TIOCGETA, unix.TIOCSETA
	// noKey turns a terminal's special key off.
	noKey = 0xFF
)
