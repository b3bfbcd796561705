//go:build unix

package proc

import (
	"time"

	"golang.org/x/sys/unix"

	"agentdeck/core/session"
)

// LastInput returns when a program last read input from the terminal, or zero. Linux notes that only every 8 s.
func LastInput(tty string) time.Time {
	var info unix.Stat_t
	if unix.Stat(tty, &info) != nil {
		return time.Time{}
	}
	return time.Unix(info.Atim.Unix())
}

// SignalResize sends SIGWINCH to the group of a process in the foreground, as its terminal does after a resize.
func SignalResize(key session.Key) {
	p, err := Again(key)
	if err != nil || !p.Foreground || p.Group <= 1 {
		return
	}
	_ = unix.Kill(-p.Group, unix.SIGWINCH) // it may have ended
}
