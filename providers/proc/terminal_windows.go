package proc

import (
	"time"

	"agentdeck/core/session"
)

// LastInput returns zero, since a console does not say when it last had input.
func LastInput(string) time.Time { return time.Time{} }

// SignalResize does nothing, since no program on a console is suspended and so misses a resize.
func SignalResize(session.Key) {}

// ReadsLines is false, since Windows does not tell.
func ReadsLines(string) bool { return false }

// UnreadInput is 0, since Windows does not tell.
func UnreadInput(string) int { return 0 }

// TakeInput takes nothing, for the same reason.
func TakeInput(string, int) []byte { return nil }

// IsOwn reports whether a process is ours to read. Windows lets us read only the user's own.
func IsOwn(pid int) bool { return len(environ(pid)) > 0 }
