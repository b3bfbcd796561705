package attention

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

// The queue goes by that date: a prompt that was queued after it is sent.
func TestRestIsDatedAlikeWhetherTheScreenOrTheTranscriptIsReadFirst(t *testing.T) {
	start := time.Unix(1000, 0)
	interrupted, shown := start.Add(-time.Minute), start.Add(time.Second)
	tracker := Restore(Memory{}, start)
	tracker.Observe(session.Verdict{State: session.Unknown}, time.Time{}, start)
	tracker.Observe(session.Verdict{State: session.Idle, Decider: session.Screen, At: shown}, time.Time{}, shown)
	tracker.Observe(session.Verdict{State: session.Idle, Decider: session.Transcript, At: interrupted}, time.Time{}, shown)
	if !tracker.Since.Equal(interrupted) {
		t.Errorf("it rests since %v, want %v", tracker.Since, interrupted)
	}
}
