package turn

import (
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// WhyWait says why the queue of a session at rest must wait, or is "" if its first prompt may be sent.
// A prompt that was queued after the turn's end ends the wait, since the person has seen how things stand.
// A shell command or a compaction neither ends nor begins one, because the state after it keeps its time.
func WhyWait(s *session.Session, lastQueued time.Time) string {
	switch {
	case s.State == session.Done, lastQueued.After(s.Since):
		return ""
	case s.State == session.Error:
		return message.Phrase("the last turn failed")
	}
	return message.Phrase("the last turn was cut short")
}
