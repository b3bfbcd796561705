package proc

import (
	"time"

	"agentdeck/core/session"
)

// LastInput returns zero, since a console does not say when it last had input.
func LastInput(string) time.Time { return time.Time{} }

// SignalResize does nothing, since no program on a console is suspended and so misses a resize.
func SignalResize(session.Key) {}
