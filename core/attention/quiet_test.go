package attention

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestAClockSetBackDoesNotDelayQuiet(t *testing.T) {
	recorded := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	tracker, running := New(recorded), session.Verdict{State: session.Running, At: recorded}
	tracker.Observe(running, recorded, recorded)
	now := recorded.Add(-time.Hour)
	tracker.Jumped(-time.Hour, now)
	if due := tracker.Observe(running, recorded, now); due.Sub(now) != quietAfter {
		t.Errorf("it is quiet in %v, want %v", due.Sub(now), quietAfter)
	}
}
