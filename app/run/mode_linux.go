package run

import "golang.org/x/sys/unix"

const (
	getMode, setMode = unix.TCGETS, unix.TCSETS
	// noKey turns a terminal's special key off.
	noKey = 0
)
