//go:build unix

package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// LastInput returns when a program last read input from the terminal, or zero. Linux notes that only every 8 s.
func LastInput(tty string) time.Time {
	var info unix.Stat_t
	if unix.Stat(tty, &info) != nil {
		return time.Time{}
	}
	return time.Unix(info.Atim.Unix())
}
