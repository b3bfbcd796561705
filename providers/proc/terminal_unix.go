//go:build unix

package proc

import (
	"context"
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
	if err != nil || !p.Foreground || p.Group <= 1 || PredatesTest(p.PID) {
		return
	}
	_ = unix.Kill(-p.Group, unix.SIGWINCH) // it may have ended
}

// ReadsLines reports whether a terminal provably hands its program whole lines, as it does
// unless that has asked for each key. It neither reads from the terminal nor writes to it.
func ReadsLines(tty string) bool {
	fd, err := openTerminal(tty)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	return err == nil && modes.Lflag&unix.ICANON != 0
}

// UnreadInput returns how many bytes wait in a terminal for its program to read them, or 0 if that cannot be told.
func UnreadInput(tty string) int {
	fd, err := openTerminal(tty)
	if err != nil {
		return 0
	}
	defer unix.Close(fd)
	n, _ := unix.IoctlGetInt(fd, countUnread) // 0 if it fails
	return n
}

// TakeInput reads up to n of those bytes in the program's place, in one step, and returns them.
func TakeInput(tty string, n int) []byte {
	fd, err := openTerminal(tty)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	data := make([]byte, n)
	n, _ = unix.Read(fd, data) // it fails if there is none
	return data[:max(n, 0)]
}

func openTerminal(tty string) (fd int, _ error) {
	return unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}

func staysOnTerminal(child, parent Process) bool { return parent.TTY != "" && child.TTY == parent.TTY }

// interrupt does nothing, since [End] asks first by a signal.
func interrupt(context.Context, []session.Key) (asked bool) { return false }
